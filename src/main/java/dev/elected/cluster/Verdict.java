package dev.elected.cluster;

import dev.elected.api.ConditionReason;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.NotYet;
import dev.elected.api.Refusal;
import dev.elected.api.Reason;
import dev.elected.quorum.Step;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * Where a cluster stands against its spec.
 *
 * @param activity what is being done or awaited, or why nothing is
 * @param failing the activity names a try that failed
 * @param settled nothing is left to do
 * @param detail what is known of each member that does not serve; may be empty
 * @param lastProgress absent at rest
 */
record Verdict(
    ConditionReason activity,
    boolean failing,
    boolean progressing,
    boolean settled,
    Optional<ConditionReason> stalled,
    Optional<ConditionReason> degraded,
    String detail,
    Optional<Instant> lastProgress) {

  

  private static final Map<Reason, String> WAYS_OUT =
      Map.of(
          Reason.MEMBER_CANNOT_START,
              "No other member is restarted meanwhile; mend that, or correct or revert the spec.",
          Reason.MEMBER_UNOBSERVABLE,
              "No other member is restarted meanwhile; revert the spec, or let the operator reach that pod.",
          Reason.POD_REFUSED,
              "Lift that limit or change the spec, and the operator goes on by itself.");

  private Verdict(
      ConditionReason activity, boolean progressing, boolean settled, Optional<ConditionReason> stalled) {
    this(activity, false, progressing, settled, stalled, Optional.empty(), "", Optional.empty());
  }

  /** For a pass that could not get as far as a plan. */
  static Verdict of(RuntimeException failure) {
    if (failure instanceof Refusal refusal && refusal.reason() != Reason.RETRYING) {
      return new Verdict(causeOf(refusal), false, false, Optional.of(causeOf(refusal)));
    }
    String cause = KubeErrors.causeOf(failure);
    return failure instanceof NotYet
        ? new Verdict(new ConditionReason(Reason.WAITING_FOR_KUBERNETES, cause), true, false, Optional.empty())
        : new Verdict(new ConditionReason(Reason.RETRYING, ""), true, false, Optional.empty())
            .afterFailure(Optional.of(cause));
  }

  static Verdict of(Names names, Step step, Optional<Refusal> refusal) {
    if (refusal.filter(passing -> passing.reason() == Reason.RETRYING).isPresent()) {
      return of(names, step, Optional.empty()).afterFailure(refusal.map(Refusal::message));
    }
    String cause = step.message().replaceFirst("^Member ", names.name() + "-");
    Optional<ConditionReason> blocked =
        step.reason() == Reason.BACKUP_REFUSED
            ? Optional.of(new ConditionReason(step.reason(), step.message()))
            : Optional.ofNullable(WAYS_OUT.get(step.reason()))
                .map(
                    wayOut ->
                        new ConditionReason(
                            step.reason(), Causes.sentence(cause, 850) + " " + wayOut));
    return new Verdict(
            new ConditionReason(step.reason(), step.message()),
            !step.reason().atRest() && blocked.isEmpty(),
            step.reason() == Reason.SETTLED,
            refusal.map(Verdict::causeOf).or(() -> blocked))
        .afterFailure(step.failure());
  }

  private static ConditionReason causeOf(Refusal refusal) { return new ConditionReason(refusal.reason(), refusal.message()); }

 Verdict with(Optional<ConditionReason> health, String memberDetail) {
    return new Verdict(
        activity, failing, progressing, settled, stalled, health, memberDetail, lastProgress);
  }

  Verdict degradedBy(ConditionReason finding) {
    return with(Optional.of(finding), detail);
  }

  Verdict progressedAt(Instant last) {
    return new Verdict(
        activity, failing, progressing, settled, stalled, degraded, detail, Optional.of(last));
  }

  private Verdict doing(Reason reason, String message, boolean moving, boolean done) {
    return new Verdict(
        new ConditionReason(reason, message),
        failing,
        moving,
        done,
        stalled,
        degraded,
        detail,
        lastProgress);
  }

  /** Ready needs a spec that is, but for the pause itself, the one that was {@code applied}. */
  Verdict paused(boolean applied) {
    return doing(Reason.PAUSED,
        "spec.paused is set, so nothing is changed. " + activity.message(),
        false,
        settled && applied);
  }

  /** A plan that has come to rest is not yet applied while this is left to do. */
  Verdict still(Reason reason, String message) {
    return settled || hibernated() ? doing(reason, message, true, false) : this;
  }

  /** Something worth knowing that holds nothing up. */
  Verdict noting(String note) {
    return doing(activity.reason(), activity.message() + " " + note, progressing, settled);
  }

  Verdict afterFailure(Optional<String> cause) {
    if (cause.isEmpty() || failing) {
      return this;
    }
    boolean rested = settled || hibernated();
    var next =
        new ConditionReason(
            rested ? Reason.RETRYING : activity.reason(),
            (activity.message() + " The last try failed: " + cause.get()).strip());
    return new Verdict(
        next, true, rested || progressing, false, stalled, degraded, detail, lastProgress);
  }

  private boolean hibernated() {
    return !progressing && activity.reason()== Reason.HIBERNATED;
  }

  boolean ready() {
    return settled && stalled.isEmpty() && degraded.isEmpty();
  }

  /** Whether nothing is expected of the operator. */
  boolean atRest() {
    return ready() || hibernated() || activity.reason()== Reason.PAUSED;
  }

  /** What matters most. */
  ConditionReason headline() {
    return degraded
        .filter(finding -> stalled.isEmpty() || finding.reason() != Reason.MEMBER_DOWN)
        .or(() -> stalled)
        .orElse(activity);
  }
}
