package dev.elected.backup;

import dev.elected.api.Refusal;
import dev.elected.api.backup.BackupDestination;
import dev.elected.api.backup.BackupSchedule;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.backup.pods.BackupDirectory;
import dev.elected.backup.pods.BackupLabels;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.kube.ApiServer;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.Owner;
import dev.elected.kube.ResourceId;
import dev.elected.kube.cache.Informer;
import dev.elected.kube.cache.Informers;
import dev.elected.kube.queue.Dispatcher;
import dev.elected.kube.queue.Reconciler;
import dev.elected.kube.queue.WorkQueue;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps each cluster's {@code spec.backup}. It writes nothing to the cluster itself. */
@Singleton
public final class ScheduleReconciler implements Reconciler {
  private static final Duration AT_MOST = Duration.ofMinutes(1);

  private final LeaderOnly leaderOnly;
  private final OperatorConfig config;
  private final Informer<ElectedCluster> clusters;

  ScheduleReconciler(
      LeaderOnly leaderOnly, OperatorConfig config, Informers informers, Dispatcher dispatcher) {
    this.leaderOnly = leaderOnly;
    this.config = config;
    this.clusters = informers.selected(ElectedCluster.class);
    WorkQueue queue = dispatcher.queue("schedules", Duration.ofSeconds(15), this);
    clusters.onNewSpec(queue::add);
    leaderOnly.onTermChange(() -> queue.addAll(clusters.list()));
  }

  @Override
  public Optional<Duration> reconcile(ResourceId id) {
    return clusters
        .get(id)
        .filter(cached -> cached.getSpec().backup() != null)
        .map(
            cached ->
                Owner.byLabels(
                    cached, Map.of(BackupLabels.SCHEDULED_BY, cached.getMetadata().getUid())))
        .flatMap(
            owner ->
                leaderOnly.run(
                    owner,
                    kube ->
                        kube.liveOwner(ElectedCluster.class)
                            .flatMap(cluster -> pass(kube, cluster))))
        .flatMap(pause -> pause);
  }

  private Optional<Duration> pass(ApiServer kube, ElectedCluster cluster) {
    BackupSchedule schedule = cluster.getSpec().backup();
    if (schedule == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(createAndPrune(schedule, kube, cluster, Instant.now()));
    } catch (Refusal shownInStalled) {
      return Optional.empty();
    }
  }

  /** A cluster that is made anew under an old name never prunes the old one's backups. */
  private Duration createAndPrune(
      BackupSchedule schedule, ApiServer kube, ElectedCluster cluster, Instant now) {
    var policy = new SchedulePolicy(schedule, made(schedule, kube, cluster, now));
    Optional<ElectedBackup> due =
        policy
            .due(cluster.getMetadata(), cluster.getStatus().backup(), now)
            .filter(unused -> !cluster.getSpec().hibernate());
    due.map(kube::create).ifPresent(created -> mark(kube, created, now));
    boolean pruning = new Pruner(kube, config, cluster, now).prune(policy.expired());
    if (due.isPresent() || pruning || policy.busy()) {
      return BackupPass.SOON;
    }
    return new CronSchedule(schedule)
        .after(now)
        .map(next -> Duration.between(now, next))
        .filter(wait -> wait.compareTo(AT_MOST) < 0)
        .orElse(AT_MOST);
  }

  /** Users cannot write status, so the mark there is what counts. */
  private static List<ElectedBackup> made(
      BackupSchedule schedule, ApiServer kube, ElectedCluster cluster, Instant now) {
    adoptRestored(schedule, kube, cluster, now);
    List<ElectedBackup> made = new ArrayList<>();
    for (ElectedBackup backup : kube.list(ElectedBackup.class, kube.owner().labels())) {
      if (kube.owner().uid().equals(backup.getStatus().scheduledBy())) {
        made.add(backup);
      } else if (new SchedulePolicy(schedule, List.of()).isOwn(cluster.getMetadata(), backup)) {
        mark(kube, backup, now);
        made.add(backup);
      }
    }
    return made;
  }

  /**
   * A restore gives the cluster and its backups new UIDs. Those of this very data, in this
   * namespace, are still its own, unless someone spared one by removing its label. A copy in
   * another namespace must not erase the original's.
   */
  private static void adoptRestored(
      BackupSchedule schedule, ApiServer kube, ElectedCluster cluster, Instant now) {
    Optional<String> clusterId =
        ClusterRecord.in(cluster.getStatus()).map(ClusterRecord::clusterId);
    var ofCluster = Map.of(ClusterLabels.CLUSTER, cluster.getMetadata().getName());
    for (ElectedBackup backup : kube.list(ElectedBackup.class, ofCluster)) {
      BackupDestination location = backup.getStatus().location();
      if (location != null
          && backup.getMetadata().getLabels().containsKey(BackupLabels.SCHEDULED_BY)
          && !kube.owner().uid().equals(backup.getStatus().scheduledBy())
          && BackupDirectory.isOfPredecessor(backup, location)
          && backup.getSpec().destination().equals(schedule.destination())
          && clusterId.isPresent()
          && clusterId.equals(BackupReceipt.on(backup).map(BackupReceipt::clusterId))) {
        kube.label(backup, BackupLabels.SCHEDULED_BY, kube.owner().uid());
        kube.get(ElectedBackup.class, backup.getMetadata().getName())
            .ifPresent(labelled -> mark(kube, labelled, now));
      }
    }
  }

  /** If the backup's own pass writes first, a later pass of the schedule marks it. */
  private static void mark(Kube kube, ElectedBackup backup, Instant now) {
    try {
      new BackupStatusWriter(kube, backup, now, 0).scheduledBy(kube.owner().uid());
    } catch (KubernetesClientException failure) {
      if (!KubeErrors.raced(failure)) {
        throw failure;
      }
    }
  }
}
