package dev.elected.cluster;

import dev.elected.api.Reason;
import dev.elected.cluster.migration.MigrationPass;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.PassErrors;
import dev.elected.cluster.model.PassErrors.Part;
import dev.elected.cluster.model.StorageEdit;
import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.cluster.recovery.RecoveryPods;
import dev.elected.cluster.resources.ClaimSizes;
import dev.elected.cluster.resources.Claims;
import dev.elected.cluster.resources.ClientGate;
import dev.elected.cluster.resources.ClientResources;
import dev.elected.cluster.resources.RootSecret;
import dev.elected.cluster.resources.StatefulSets;
import dev.elected.cluster.resources.Workload;
import dev.elected.kube.OperatorConfig;
import dev.elected.quorum.Action;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.Placement;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;

/**
 * The act stage of a pass. Each part fails on its own and ends in status, so none holds up another.
 */
record Actuator(
    ClusterContext context,
    OperatorConfig config,
    ObservedCluster observed,
    EffectiveSpec effective,
    ClusterKeys keys,
    ClientGate gate,
    MigrationPass migration) {
  /** Longer than any election. */
  private static final Duration OUTAGE = Duration.ofSeconds(30);

  Workload workload() {
    return new Workload(observed.snapshot(), context.objects(), effective.spec());
  }

  private ClientResources clientResources() {
    return new ClientResources(
        observed.snapshot(), context.objects(), effective.spec(), config, observed.domain());
  }

  /** Takes the step, whose ledger is stored already. Returns the record without what was pruned. */
  ClusterRecord act(Step step, ClusterRecord record, Optional<Placement> placement) {
    PassErrors errors = context.errors();
    boolean wasOpen = gate.isOpen();
    errors.attempt(
        Part.OLD_CLUSTER,
        () -> migration.apply(record.ledger(), effective.spec(), observed.seen()));
    if (clientResources().networkPolicy(record, gate, errors)
        && errors.attempt(Part.STEP, () -> take(step, record, placement))) {
      gate.openIfSafe();
    }
    rootSecret(record);
    if (gate.isOpen()) {
      if (!wasOpen) {
        clientResources().networkPolicy(record, gate, errors);
      }
      clientResources().apply(record, keys, errors);
    }
    errors.attempt(
        Part.STORAGE,
        () ->
            new ClaimSizes(observed.snapshot(), effective.spec().storage())
                .grow(context.kube(), observed.seen().leaderlessFor().compareTo(OUTAGE) < 0));
    errors.attempt(
        Part.FULL_DISKS,
        () -> context.fullDisks().restartIfGrown(observed.snapshot(), context.kube()));
    context.events().step(step);

    return cleanUp(
        record, step.reason() == Reason.SETTLED && !errors.has(Part.STEP) && !errors.raced());
  }

  /** Backups and the plugin use the newest at once, so it cannot wait for a pause to end. */
  private void setRootPassword() {
    Quorum quorum = Quorum.in(observed.seen()).orElse(null);
    if (quorum != null
        && !observed.record().ledger().isMigrating()
        && quorum.status().needs().contains(MaintenanceNeed.ROOT_PASSWORD)) {
      context.kube().checkTerm();
      try {
        context.observer().client(quorum.leader()).maintain(MaintenanceNeed.ROOT_PASSWORD);
      } catch (IOException e) {
        throw new UncheckedIOException("Root's password cannot be set: " + e.getMessage(), e);
      }
    }
  }

  private void rootSecret(ClusterRecord record) {
    RootSecret root = context.credentials().root();
    context
        .errors()
        .attempt(
            Part.ROOT_SECRET,
            () -> clientResources().rootSecret(root, record, keys, observed.seen()));
  }

  /** The objects come before the action, so that members start safely wherever this breaks off. */
  private void take(Step step, ClusterRecord record, Optional<Placement> placement) {
    var recoveryPods = new RecoveryPods(observed.snapshot(), context.kube());
    if (record.ledger().rebootstrap().isPresent()
        || (step.reason() != Reason.SETTLED && record.incarnation() > 1)) {
      recoveryPods.deleteStale(record.ledger());
    }
    StatefulSet applied =
        workload().apply(record, keys, placement, observed.podOverdue(), context.errors());
    var executor =
        new ActionExecutor(
            context,
            observed,
            applied,
            migration,
            id -> recoveryPods.start(id, record, effective, config));
    step.action().ifPresent(executor::perform);
  }

  private ClusterRecord cleanUp(ClusterRecord stored, boolean applied) {
    ClusterRecord record = applied ? stored.withStorageEdit(StorageEdit.NONE) : stored;
    return context
        .errors()
        .resultOf(
            Part.CLEAN_UP,
            () -> {
              workload().deleteUnused(record, applied, context.unusedServices());
              return workload()
                  .prune(record, effective.revision(), applied, context.unusedRevisions());
            })
        .orElse(record);
  }

  /**
   * A pause still keeps the claims if the spec says so, and keeps certificates and root up to date.
   * An old member that votes may start, and the old names work.
   */
  void actWhilePaused(Step step) {
    PassErrors errors = context.errors();
    errors.keepOnly(Part.LABELS);
    var claims =
        new Claims(
            observed.snapshot(), context.kube(), effective.spec().storage(), observed.record());
    errors.attempt(Part.STORAGE, claims::releaseIfRetained);
    errors.attempt(
        Part.CLEAN_UP,
        new StatefulSets(observed.snapshot(), context.objects(), observed.record(), claims)
            ::dropPlacement);
    rootSecret(observed.record());
    errors.attempt(Part.STEP, this::setRootPassword);
    errors.attempt(
        Part.OLD_CLUSTER,
        () -> {
          step.action()
              .filter(Action.ReleaseOldPod.class::isInstance)
              .ifPresent(migration::perform);
          migration.route(observed.record().ledger(), effective.spec());
        });
    if (gate.isOpen() && observed.record().offersTls()) {
      errors.attempt(
          Part.CONNECTION, () -> clientResources().connectionSecret(observed.record(), keys));
    }
  }
}
