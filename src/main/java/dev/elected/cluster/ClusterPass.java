package dev.elected.cluster;

import dev.elected.api.ClusterSpec;
import dev.elected.api.ClusterStatus;
import dev.elected.api.ElectedBackup;
import dev.elected.api.ElectedCluster;
import dev.elected.cluster.Failures.Part;
import dev.elected.engine.Refusal;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Planner;
import dev.elected.quorum.Reason;
import dev.elected.quorum.Step;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One pass over one cluster: observe, plan, record, act, publish. Nothing in it sleeps, and however
 * far it gets, it ends by publishing what it knows.
 */
final class ClusterPass {
  // When to look again unprompted. Any change in an object or a member's answer prompts a pass.
  static final Duration AT_ONCE = Duration.ofMillis(10);
  private static final Duration AFTER_STEP = Duration.ofMillis(250);
  private static final Duration WHILE_WAITING = Duration.ofSeconds(1);
  static final Duration WHILE_STUCK = Duration.ofSeconds(5);
  private static final Duration AT_REST = Duration.ofSeconds(60);

  private final Custody custody;
  private final Installation installation;
  private final Failures failures;

  ClusterPass(Custody custody, Installation installation) {
    this.custody = custody;
    this.installation = installation;
    this.failures = custody.failures();
  }

  /** Returns how soon the next pass is due. */
  Duration run(ElectedCluster resource, List<ElectedBackup> backups) throws InterruptedException {
    failures.beginPass();
    Duration pause;
    try {
      pause = run(Subject.read(resource, custody.kube(), backups, custody.time().now()));
    } catch (RuntimeException failure) {
      pause = endEarly(failure, verdict -> Publisher.publishUnobserved(custody, resource, verdict));
    }
    Duration backoff = failures.backoff();
    return pause.equals(AT_ONCE) && !failures.raced()
        ? pause
        : Collections.max(List.of(failures.raced() ? AT_ONCE : pause, backoff));
  }

  private Duration endEarly(RuntimeException failure, Consumer<Verdict> publish) {
    failures.note(Part.PASS, failure);
    if (!Failures.isRace(failure)) {
      try {
        publish.accept(Verdict.of(failure));
      } catch (KubernetesClientException unpublished) {
        failures.note(Part.PASS, Failures.isRace(unpublished) ? unpublished : failure);
      }
    }
    return failure instanceof Refusal ? WHILE_STUCK : WHILE_WAITING;
  }

  private Duration run(Subject subject) throws InterruptedException {
    ClusterStatus status = subject.resource().getStatus();
    ClusterRecord known = ClusterRecord.in(status).orElseGet(() -> Adoption.recordFor(subject));
    Keys keys = custody.credentials().keys(subject, custody.objects(), known);
    Observer.Look look = custody.observer().observe(subject, known, keys);
    Roles roles = Roles.in(look.seen());
    failures.attempt(
        Part.LABELS,
        () ->
            roles.label(
                custody.kube(),
                subject.inventory(),
                pod -> custody.observer().dataHasPassed(subject, pod)));
    var unanswered = new Actions(known, status.actions());
    try {
      Duration pause = steer(subject, unanswered, keys, look, roles);
      custody.watchdog().published();
      return pause;
    } catch (RuntimeException failure) {

      return endEarly(
          failure,
          verdict ->
              new Publisher(
                      custody,
                      subject,
                      unanswered,
                      roles,
                      () ->
                          new Assessment(subject, custody, look.seen())
                              .withHealth(verdict, known, Optional.empty()))
                  .publish());
    }
  }

  private Duration steer(
      Subject subject, Actions unanswered, Keys keys, Observer.Look look, Roles roles) {
    ClusterStatus status = subject.resource().getStatus();
    ClusterRecord known = unanswered.record();
    boolean paused = subject.resource().getSpec().paused();
    Actions answered = paused ? unanswered : unanswered.answer(subject, look.seen());
    Intent intent =
        new SpecJudge(subject, installation.registry(), keys).judge(answered.record(), look.seen());
    Observation seen =
        look.seen()
            .with(intent.record().ledger())
            .knowingOnly(intent.record().revisions().keySet());
    Step step = new Planner(subject.engine().traits()).next(intent.wanted(), seen);
    custody.watchdog().follow(intent.wanted(), answered.answers(), seen, look.copy());
    failures.clear(Part.PASS);
    Workload workload = new Workload(subject, custody.objects(), intent.spec());
    Frontage frontage = new Frontage(subject, custody.objects(), intent.spec(), installation);
    Supplier<Verdict> verdict =
        () -> new Assessment(subject, custody, seen).of(intent, step, workload);

    if (paused) {
      boolean applied =
          known
              .accepted()
              .filter(last -> last.isBesidesPause(subject.resource().getSpec()))
              .isPresent();
      failures.keepOnly(Part.LABELS);
      failures.attempt(Part.STORAGE, workload::whilePaused);
      if (known.ledger().wiring().offersTls()) {
        failures.attempt(Part.CONNECTION, () -> frontage.connectionSecret(known, keys));
      }
      new Publisher(custody, subject, unanswered, roles, () -> verdict.get().paused(applied))
          .publish();
      return WHILE_STUCK;
    }

    var publisher =
        new Publisher(
            custody, subject, new Actions(intent.record(), answered.answers()), roles, verdict);
    // An accepted action, or a ledger that came from the claims, is stored like any other step.
    Step taken =
        status.ledger() != null && known.ledger().equals(seen.ledger())
            ? step
            : step.recording(step.ledger().orElse(seen.ledger()));
    if (status.ledger() != null
        && known.equals(intent.record())
        && status.observedGeneration() == subject.generation()
        && roles.quorum().filter(led -> !Objects.equals(status.term(), led.term())).isPresent()) {
      publisher.publish(); // A new leader is the one thing that does not wait for the step.
    }
    var effects =
        new ClusterEffects(
            subject,
            custody,
            seen,
            publisher,
            record -> workload.arrange(record, keys.password(), look.podOverdue(), failures),
            id -> new Errands(subject).start(id, publisher.record(), intent, installation.image()));
    take(subject, taken, effects, publisher);
    frontage.arrange(publisher.record(), keys, failures);
    failures.attempt(Part.STORAGE, () -> new ClaimSizes(subject, intent.spec().storage()).grow());
    ClusterRecord after =
        cleanUp(workload, publisher.record(), intent, step.reason() == Reason.SETTLED);
    if (failures.raced()
        && step.reason() == Reason.SETTLED
        && status.observedGeneration() != subject.generation()) {
      return AT_ONCE; // Ready would say that this generation is applied.
    }
    publisher.store(after);
    custody.journal().step(step);
    if (known
        .accepted()
        .filter(last -> last.spec().replicas() == intent.spec().replicas())
        .isEmpty()) {
      custody.journal().size(intent.spec().replicas());
    }
    return Collections.min(
        List.of(nextPass(taken, publisher.published()), beforeRenewal(intent.spec())));
  }

  /** A failed write ends in status. Only a failure to store the ledger ends the pass. */
  private void take(Subject subject, Step step, ClusterEffects effects, Publisher publisher) {
    Ledger ledger = publisher.record().ledger();
    try {
      if (ledger.refounding().isPresent()
          || (step.reason() != Reason.SETTLED && publisher.record().incarnation() > 1)) {
        new Errands(subject).tidy(ledger);
      }
      effects.take(step, ledger);
      failures.clear(Part.STEP);
    } catch (RuntimeException failure) {
      if (step.ledger().isPresent() && publisher.record().ledger().equals(ledger)) {
        throw failure;
      }
      failures.note(Part.STEP, failure);
    }
  }

  private ClusterRecord cleanUp(
      Workload workload, ClusterRecord record, Intent intent, boolean settled) {
    boolean applied = settled && !failures.has(Part.STEP) && !failures.raced();
    try {
      if (applied) {
        workload.tidy(record);
      }
      ClusterRecord pruned =
          workload.prune(record, intent.revision(), applied, custody.unusedRevisions());
      failures.clear(Part.CLEAN_UP);
      return pruned;
    } catch (RuntimeException failure) {
      failures.note(Part.CLEAN_UP, failure);
      return record;
    }
  }

  private Duration nextPass(Step step, ClusterStatus status) {
    if (!step.waits()) {
      return step.ledger().isPresent() && !failures.has(Part.STEP) ? AT_ONCE : AFTER_STEP;
    }
    if (status.is("Progressing") && !status.is("Degraded")) {
      return WHILE_WAITING;
    }
    return step.reason().atRest() && !status.is("Stalled") && !status.is("Progressing")
        ? AT_REST
        : WHILE_STUCK;
  }

  private static Duration beforeRenewal(ClusterSpec spec) {
    return spec.tls() == null
        ? AT_REST
        : Duration.ofSeconds(spec.tls().certificateLifetimeSeconds() / 60);
  }
}
