package dev.elected.cluster;

import dev.elected.api.ConditionType;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.OperatorConfig;
import dev.elected.quorum.Quorum;
import dev.elected.api.ClusterSpec;
import dev.elected.api.ClusterStatus;
import dev.elected.api.ElectedBackup;
import dev.elected.api.ElectedCluster;
import dev.elected.cluster.Failures.Part;
import dev.elected.api.Refusal;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Planner;
import dev.elected.api.Reason;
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

  private final Custody custody;
  private final OperatorConfig config;
  private final ElectedCluster resource;
  private final Kube kube;
  private final Failures failures;
  private final Publisher status;
  private Duration dueIn = AT_REST;
  private boolean endedEarly;

  /** Another writer came first, so status is left to the next pass, which follows at once. */
  private boolean overtaken;

  ClusterPass(Custody custody, OperatorConfig config, ElectedCluster resource) {
    this.custody = custody;
    this.config = config;
    this.resource = resource;
    this.kube = custody.kube();
    this.failures = custody.failures();
    this.status = new Publisher(kube, custody.watchdog(), custody.journal(), custody.time(), resource);
  }

  /** Returns how soon the next pass is due. */
  Duration run(List<ElectedBackup> backups) throws InterruptedException {
    failures.beginPass();
    try {
      observeAndAct(backups);
    } catch (RuntimeException failure) {
      endEarly(failure);
    }
    publish();
    return untilNextPass();
  }

  private void observeAndAct(List<ElectedBackup> backups) throws InterruptedException {
    // Observe.
    Subject subject = Subject.read(resource, kube, backups, custody.time().now());
    ClusterRecord known = Adoption.recordFor(subject, kube);
    Keys keys = custody.credentials().read(subject, known);
    Look look = custody.observer().observe(subject, known, keys, kube);
    status.observed(look);

    // Two writes need no plan: clients follow the labels, and revisions name stored certificates.
    failures.attempt(Part.LABELS, () -> Roles.in(look.seen()).label(kube, subject.inventory(), look.dataInDoubt()));
    keys = custody.credentials().renew(subject, known, keys);

    // Validate.
    var asked = new Actions(known, subject.status().actions());
    Actions answered = subject.spec().paused() ? asked : asked.answer(subject, look.seen());
    var validator = new SpecJudge(subject, config.registry().orElse(""), keys.versions(), kube);
    Intent intent = validator.judge(answered.record(), look.seen());

    // Plan.
    Observation seen = look.seen().with(intent.record().ledger()).knowingOnly(intent.record().revisions().keySet());
    Step step = new Planner(subject.engine().traits()).next(intent.wanted(), seen);
    custody.watchdog().follow(intent.wanted(), answered.answers(), seen, look.copy());
    failures.clear(Part.PASS);
    var actuator = new Actuator(custody, config, look, intent, keys);
    Supplier<Verdict> verdict = () -> new Assessment(look, seen).of(intent, step, actuator.workload(), failures);
    if (subject.spec().paused()) {
      status.planned(asked, () -> verdict.get().paused(known.isAcceptedExceptForPause(subject.spec())));
      actuator.actWhilePaused();
      dueIn = WHILE_STUCK;
      return;
    }
    status.planned(new Actions(intent.record(), answered.answers()), verdict);
    if (onlyTheLeaderIsNew(look, intent)) {
      dueIn = AT_ONCE; // Publishing a new leader is the one thing that does not wait for the step.
      return;
    }

    // Record.
    ClusterRecord record = record(step, known, intent.record());

    // Act.
    status.draft(actuator.act(step, record));
    // Ready would say that this generation is applied.
    overtaken = failures.raced() && step.reason() == Reason.SETTLED && isNewGeneration();
    boolean advanced = !record.ledger().equals(known.ledger());
    dueIn = advanced && !failures.has(Part.STEP) ? AT_ONCE : advanced || !step.waits() ? AFTER_STEP : beforeRenewal(intent.spec());
  }

  /** Stores the ledger, with a version check, before anything is done about it. */
  private ClusterRecord record(Step step, ClusterRecord known, ClusterRecord validated) {
    // An accepted action, or a ledger that came from the claims, is stored like any other step.
    boolean changed = step.ledger().isPresent() || resource.getStatus().ledger() == null || !known.ledger().equals(validated.ledger());
    ClusterRecord next = changed ? validated.with(step.ledger().orElse(validated.ledger()).successor()) : validated;
    if (changed || step.action().isPresent()) {
      status.draft(next);
      status.write();
    }
    return next;
  }

  private void publish() {
    if (overtaken) {
      return;
    }
    try {
      status.write();
      custody.watchdog().published();
    } catch (RuntimeException failure) {
      boolean hadPlan = !endedEarly;
      if (hadPlan || KubeErrors.raced(failure)) {
        endEarly(failure);
      }
      if (hadPlan) {
        publish(); // Without the plan, which may be what the API server refused.
      }
    }
  }

  private void endEarly(RuntimeException failure) {
    failures.note(Part.PASS, failure);
    status.failed(failure);
    endedEarly = true;
    overtaken = KubeErrors.raced(failure);
    dueIn = failure instanceof Refusal ? WHILE_STUCK : WHILE_WAITING;
  }

  private boolean onlyTheLeaderIsNew(Look look, Intent intent) {
    ClusterStatus last = resource.getStatus();
    return last.ledger() != null && look.record().equals(intent.record()) && !isNewGeneration()
        && Quorum.in(look.seen()).filter(led -> !Objects.equals(last.term(), led.term())).isPresent();
  }

  private boolean isNewGeneration() {
    return resource.getStatus().observedGeneration() != resource.getMetadata().getGeneration();
  }

  private static Duration beforeRenewal(ClusterSpec spec) {
    return spec.tls() == null ? AT_REST : Duration.ofSeconds(spec.tls().certificateLifetimeSeconds() / 60);
  }

  private Duration untilNextPass() {
    ClusterStatus now = status.published();
    Duration byStatus =
        now.is(ConditionType.PROGRESSING)
            ? (now.is(ConditionType.DEGRADED) ? WHILE_STUCK : WHILE_WAITING)
            : (now.is(ConditionType.STALLED) ? WHILE_STUCK : AT_REST);
    Duration pause = failures.raced() ? AT_ONCE : Collections.min(List.of(dueIn, byStatus));
    Duration backoff = failures.backoff();
    return dueIn.equals(AT_ONCE) && !failures.raced() ? AT_ONCE : Collections.max(List.of(pause, backoff));
  }
}
