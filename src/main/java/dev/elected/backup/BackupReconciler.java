package dev.elected.backup;

import dev.elected.api.backup.ElectedBackup;
import dev.elected.kube.ApiServer;
import dev.elected.kube.ClusterScope;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.Owner;
import dev.elected.kube.ResourceId;
import dev.elected.kube.cache.Informer;
import dev.elected.kube.cache.Informers;
import dev.elected.kube.queue.Dispatcher;
import dev.elected.kube.queue.Reconciler;
import dev.elected.kube.queue.WorkQueue;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Sees each ElectedBackup through. It sets no finalizer, since the data is meant to stay. */
@Singleton
public final class BackupReconciler implements Reconciler {
  private final LeaderOnly leaderOnly;
  private final ClusterScope scope;
  private final Informer<ElectedBackup> backups;

  BackupReconciler(
      LeaderOnly leaderOnly,
      OperatorConfig config,
      KubernetesClient client,
      Informers informers,
      Dispatcher dispatcher) {
    this.leaderOnly = leaderOnly;
    this.scope = new ClusterScope(client, config);
    this.backups = informers.of(ElectedBackup.class, "");
    WorkQueue queue = dispatcher.queue("backups", Duration.ofSeconds(15), this);
    backups.onNewSpec(queue::add);
    leaderOnly.onTermChange(() -> queue.addAll(backups.list()));
  }

  @Override
  public Optional<Duration> reconcile(ResourceId id) {
    return backups
        .get(id)
        .flatMap(cached -> leaderOnly.run(Owner.byReference(cached, Map.of()), this::pass))
        .flatMap(pause -> pause);
  }

  private Optional<Duration> pass(ApiServer kube) {
    return kube.liveOwner(ElectedBackup.class)
        .flatMap(backup -> new BackupPass(scope, kube, backup, Instant.now()).run());
  }
}
