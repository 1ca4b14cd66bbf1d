package dev.elected.cluster;

import dev.elected.api.ConditionType;
import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.cluster.migration.MigrationPass;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.PassErrors;
import dev.elected.cluster.model.PassErrors.Part;
import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.cluster.observe.RetainedClaims;
import dev.elected.cluster.resources.ClientGate;
import dev.elected.cluster.resources.LoginState;
import dev.elected.cluster.resources.MemberRoles;
import dev.elected.cluster.status.ClusterConditions;
import dev.elected.cluster.status.ConditionsBuilder;
import dev.elected.cluster.status.StatusPublisher;
import dev.elected.cluster.validate.ActionAnswers;
import dev.elected.cluster.validate.SpecValidator;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.OperatorConfig;
import dev.elected.quorum.DesiredState;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.plan.Planner;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One pass over one cluster: observe, validate, plan, record, act, publish. Nothing in it sleeps,
 * and however far it gets, it ends by publishing what it knows.
 */
final class ClusterPass {
  // When to look again unprompted. Any change in an object or a member's answer prompts a pass.
  private static final Duration AT_ONCE = Duration.ofMillis(10);
  private static final Duration AFTER_STEP = Duration.ofMillis(250);
  private static final Duration WHILE_WAITING = Duration.ofSeconds(1);
  private static final Duration WHILE_STUCK = Duration.ofSeconds(5);
  private static final Duration AT_REST = Duration.ofSeconds(60);

  private final ClusterContext context;
  private final OperatorConfig config;
  private final ElectedCluster resource;
  private final Kube kube;
  private final PassErrors errors;
  private final StatusPublisher status;
  private Duration dueIn = AT_REST;
  private boolean endedEarly;

  /** Status is left to the next pass: another writer came first, or this one saw too little. */
  private boolean leftToNextPass;

  ClusterPass(ClusterContext context, OperatorConfig config, ElectedCluster resource) {
    this.context = context;
    this.config = config;
    this.resource = resource;
    this.kube = context.kube();
    this.errors = context.errors();
    this.status =
        new StatusPublisher(kube, context.watchdog(), context.events(), context.clocks(), resource);
  }

  /** Returns how soon the next pass is due. */
  Duration run(List<ElectedBackup> backups) throws InterruptedException {
    errors.beginPass();
    try {
      observeAndAct(backups);
    } catch (RuntimeException failure) {
      endEarly(failure);
    }
    publish();
    return untilNextPass();
  }

  /** Says in status why nothing is done. Returns how soon to ask again. */
  Duration refuse(Refusal refusal) {
    status.failed(refusal);
    status.write();
    return AT_REST.dividedBy(2);
  }

  private void observeAndAct(List<ElectedBackup> backups) throws InterruptedException {
    // Observe.
    ClusterSnapshot snapshot =
        ClusterSnapshot.read(resource, kube, backups, context.clocks().now());
    var migration =
        new MigrationPass(
            snapshot, RetainedClaims.recordFor(snapshot, kube), context.objects(), config);
    if (migration.updateFinalizer()) {
      leftToNextPass = true;
      dueIn = AT_ONCE;
      return;
    }
    ClusterKeys keys = context.credentials().read(snapshot, migration.record());
    migration.observe(context.sourceWatch(), keys);
    ClusterRecord known = migration.record();
    ObservedCluster observed =
        context.observer().observe(snapshot, known, keys, migration.oldCluster(), kube);
    if (resource.isMarkedForDeletion()) {
      status.observed(observed);
      migration.withdraw(observed.seen(), context.observer()::client);
      leftToNextPass = true;
      return;
    }
    if (observed.isInconclusive() && !isNewGeneration()) {
      leftToNextPass = true;
      dueIn = WHILE_WAITING;
      return;
    }
    status.observed(observed);

    // These need no plan, and go on in a pause. Revisions name the certificates that are stored.
    errors.attempt(
        Part.LABELS,
        () ->
            MemberRoles.in(observed.seen())
                .label(kube, snapshot.inventory(), observed.dataInDoubt()));
    context.peerConnections().refresh(observed, context.observer()::client);
    keys = context.credentials().renew(snapshot, known, keys);

    // Validate.
    var asked = new ActionAnswers(observed.record(), snapshot.status().actions());
    ActionAnswers answered =
        snapshot.spec().paused() ? asked : asked.answer(snapshot, observed.seen());
    var validator =
        new SpecValidator(snapshot, config.registry().orElse(""), keys.versions(), kube);
    EffectiveSpec effective =
        LoginState.follow(
            validator.validate(answered.record(), observed.seen()),
            snapshot,
            observed.seen(),
            keys);

    context.users().publish(observed, effective, keys, context.observer()::client);

    // Plan.
    Observation seen =
        observed
            .seen()
            .with(effective.record().ledger())
            .withKnownRevisions(effective.record().revisions().keySet())
            .withMisfits(effective.misfits());
    var gate = new ClientGate(snapshot, seen, effective.spec(), keys, context.objects());
    DesiredState desired = context.loginGrace().applyTo(effective.desired(), gate.isOpen());
    var planner = new Planner(snapshot.engine().capabilities());
    Step step = planner.next(desired, seen);
    context.watchdog().follow(effective.desired(), answered.answers(), seen, observed.copy());
    errors.clear(Part.PASS);
    var actuator = new Actuator(context, config, observed, effective, keys, gate, migration);
    Supplier<ClusterConditions> conditions =
        () ->
            new ConditionsBuilder(observed, seen)
                .of(effective, step, actuator.workload(), gate, errors);
    if (snapshot.spec().paused()) {
      status.planned(
          asked, () -> conditions.get().paused(known.isAcceptedExceptForPause(snapshot.spec())));
      actuator.actWhilePaused(step);
      dueIn = WHILE_STUCK;
      return;
    }
    status.planned(new ActionAnswers(effective.record(), answered.answers()), conditions);

    // Record.
    ClusterRecord record = record(step, observed, effective.record());

    // Act.
    status.draft(
        actuator.act(step, record, planner.placement(desired, seen.with(record.ledger()))));
    // Ready would say that this generation is applied.
    leftToNextPass = errors.raced() && step.reason() == Reason.SETTLED && isNewGeneration();
    boolean advanced = !record.ledger().equals(known.ledger());
    dueIn = advanced || !step.waits() ? AFTER_STEP : whileIdle(record.ledger(), effective.spec());
    if (advanced && !errors.has(Part.STEP)) {
      dueIn = AT_ONCE;
    }
  }

  /**
   * Stores the ledger, with a version check, before anything is done about it. A new term is stored
   * now too, since acting can take seconds.
   */
  private ClusterRecord record(Step step, ObservedCluster observed, ClusterRecord validated) {
    // An accepted action, or a ledger that came from the claims, is stored like any other step.
    boolean changed =
        step.ledger().isPresent()
            || !ClusterRecord.in(resource.getStatus())
                .map(ClusterRecord::ledger)
                .equals(Optional.of(validated.ledger()));
    ClusterRecord next =
        changed
            ? validated.with(step.ledger().orElse(validated.ledger()).withNextSequence())
            : validated;
    if (changed || step.action().isPresent() || onlyTheTermIsNew(observed, validated)) {
      status.draft(next);
      status.write();
    }
    return next;
  }

  /** If the API server refuses a status with the plan in it, the second try is without. */
  private void publish() {
    for (boolean again = true; again && !leftToNextPass; ) {
      again = !endedEarly;
      try {
        status.write();
        context.watchdog().published();
        return;
      } catch (RuntimeException failure) {
        if (again || KubeErrors.raced(failure)) {
          endEarly(failure);
        }
      }
    }
  }

  private void endEarly(RuntimeException failure) {
    errors.note(Part.PASS, failure);
    status.failed(failure);
    endedEarly = true;
    leftToNextPass = KubeErrors.raced(failure);
    dueIn = failure instanceof Refusal ? WHILE_STUCK : WHILE_WAITING;
  }

  private boolean onlyTheTermIsNew(ObservedCluster observed, ClusterRecord validated) {
    ClusterStatus last = resource.getStatus();
    return observed.record().equals(validated)
        && !isNewGeneration()
        && Quorum.in(observed.seen())
            .filter(led -> !Objects.equals(last.term(), led.term()))
            .isPresent();
  }

  private boolean isNewGeneration() {
    return resource.getStatus().observedGeneration() != resource.getMetadata().getGeneration();
  }

  /** No event tells of an old member's pod, and no other member can be spared while one stops. */
  private static Duration whileIdle(Ledger ledger, ClusterSpec spec) {
    if (ledger.isMigrating()) {
      return ledger.ids(state -> state.phase() == MemberState.Phase.LEAVING).isEmpty()
          ? WHILE_STUCK
          : AFTER_STEP;
    }
    return spec.tls() == null
        ? AT_REST
        : Duration.ofSeconds(spec.tls().certificateLifetimeSeconds() / 60);
  }

  private Duration untilNextPass() {
    ClusterStatus now = status.published();
    Duration byStatus =
        now.is(ConditionType.PROGRESSING)
            ? (now.is(ConditionType.DEGRADED) ? WHILE_STUCK : WHILE_WAITING)
            : (now.is(ConditionType.STALLED) || context.unusedServices().isRunning()
                ? WHILE_STUCK
                : AT_REST);
    Duration pause = errors.raced() ? AT_ONCE : Collections.min(List.of(dueIn, byStatus));
    Duration backoff = errors.backoff();
    return dueIn.equals(AT_ONCE) && !errors.raced()
        ? AT_ONCE
        : Collections.max(List.of(pause, backoff));
  }
}
