package dev.elected.backup;

import dev.elected.api.ElectedBackup;
import dev.elected.kube.ClusterScope;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.Owner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Sees each ElectedBackup through. It sets no finalizer, since the data is meant to stay. */
@ControllerConfiguration(name = "backups")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 15_000)
public final class BackupReconciler implements Reconciler<ElectedBackup> {
  static final Duration STANDING_BY = Duration.ofSeconds(3);

  private final LeaderOnly leaderOnly;
  private final OperatorConfig config;

  BackupReconciler(LeaderOnly leaderOnly, OperatorConfig config) {
    this.leaderOnly = leaderOnly;
    this.config = config;
  }

  @Override
  public UpdateControl<ElectedBackup> reconcile(
      ElectedBackup cached, Context<ElectedBackup> context) {
    var scope = new ClusterScope(context.getClient(), config);
    UpdateControl<ElectedBackup> control = UpdateControl.noUpdate();
    leaderOnly
        .run(
            Owner.byReference(cached, Map.of()),
            kube ->
                kube.liveOwner(ElectedBackup.class)
                    .flatMap(backup -> new BackupPass(scope, kube, backup, Instant.now()).run()))
        .orElse(Optional.of(STANDING_BY))
        .ifPresent(control::rescheduleAfter);
    return control;
  }
}
