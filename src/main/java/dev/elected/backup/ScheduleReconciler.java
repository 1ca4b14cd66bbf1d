package dev.elected.backup;

import dev.elected.api.BackupDestination;
import dev.elected.api.BackupSchedule;
import dev.elected.api.ClusterLabels;
import dev.elected.api.ElectedBackup;
import dev.elected.api.ElectedCluster;
import dev.elected.api.Refusal;
import dev.elected.backup.pods.BackupDirectory;
import dev.elected.backup.pods.BackupLabels;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.kube.ApiServer;
import dev.elected.kube.ClusterScope;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.Owner;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps each cluster's {@code spec.backup}. It writes nothing to the cluster itself. */
@ControllerConfiguration(name = "schedules")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 15_000)
public final class ScheduleReconciler implements Reconciler<ElectedCluster> {
  private static final Duration AT_MOST = Duration.ofMinutes(1);

  private final LeaderOnly leaderOnly;
  private final OperatorConfig config;

  ScheduleReconciler(LeaderOnly leaderOnly, OperatorConfig config) {
    this.leaderOnly = leaderOnly;
    this.config = config;
  }

  @Override
  public UpdateControl<ElectedCluster> reconcile(
      ElectedCluster cached, Context<ElectedCluster> context) {
    UpdateControl<ElectedCluster> control = UpdateControl.noUpdate();
    if (cached.getSpec().backup() != null) {
      leaderOnly
          .run(
              Owner.byLabels(
                  cached, Map.of(BackupLabels.SCHEDULED_BY, cached.getMetadata().getUid())),
              kube -> kube.liveOwner(ElectedCluster.class).flatMap(cluster -> pass(kube, cluster)))
          .orElse(Optional.of(BackupReconciler.STANDING_BY))
          .ifPresent(control::rescheduleAfter);
    }
    return control;
  }

  private Optional<Duration> pass(ApiServer kube, ElectedCluster cluster) {
    BackupSchedule schedule = cluster.getSpec().backup();
    if (schedule == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new ClusterScope(kube.client(), config).covers(cluster)
              ? createAndPrune(schedule, kube, cluster, Instant.now())
              : AT_MOST);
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
