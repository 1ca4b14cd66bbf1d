package dev.elected.cluster;

import dev.elected.engine.Refusal;
import dev.elected.quorum.Reason;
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
    Finding activity,
    boolean failing,
    boolean progressing,
    boolean settled,
    Optional<Finding> stalled,
    Optional<Finding> degraded,
    String detail,
    Optional<Instant> lastProgress) {

  /** The one refusal that needs no edit. */
  static final String RETRYING = "Retrying";

  private static final Map<Reason, String> WAYS_OUT =
      Map.of(
          Reason.MEMBER_CANNOT_START,
              "No other member is restarted meanwhile; mend that, or correct or revert the spec.",
          Reason.MEMBER_UNOBSERVABLE,
              "No other member is restarted meanwhile; revert the spec, or let the operator reach that pod.",
          Reason.POD_REFUSED,
              "Lift that limit or change the spec, and the operator goes on by itself.");

  private Verdict(
      Finding activity, boolean progressing, boolean settled, Optional<Finding> stalled) {
    this(activity, false, progressing, settled, stalled, Optional.empty(), "", Optional.empty());
  }

  /** For a pass that could not get as far as a plan. */
  static Verdict of(RuntimeException failure) {
    if (failure instanceof Refusal refusal && !refusal.reason().equals(RETRYING)) {
      return new Verdict(Finding.of(refusal), false, false, Optional.of(Finding.of(refusal)));
    }
    String cause = Failures.causeOf(failure);
    return failure instanceof NotYet
        ? new Verdict(new Finding("WaitingForKubernetes", cause), true, false, Optional.empty())
        : new Verdict(new Finding(RETRYING, ""), true, false, Optional.empty())
            .afterFailure(Optional.of(cause));
  }

  static Verdict of(Names names, Step step, Optional<Refusal> refusal) {
    if (refusal.filter(passing -> passing.reason().equals(RETRYING)).isPresent()) {
      return of(names, step, Optional.empty()).afterFailure(refusal.map(Refusal::message));
    }
    String cause = step.message().replaceFirst("^Member ", names.name() + "-");
    Optional<Finding> blocked =
        step.reason() == Reason.BACKUP_REFUSED
            ? Optional.of(Finding.of(step))
            : Optional.ofNullable(WAYS_OUT.get(step.reason()))
                .map(
                    wayOut ->
                        new Finding(
                            step.reason().title(), Causes.sentence(cause, 850) + " " + wayOut));
    return new Verdict(
            Finding.of(step),
            !step.reason().atRest() && blocked.isEmpty(),
            step.reason() == Reason.SETTLED,
            refusal.map(Finding::of).or(() -> blocked))
        .afterFailure(step.failure());
  }

  Verdict with(Optional<Finding> health, String memberDetail) {
    return new Verdict(
        activity, failing, progressing, settled, stalled, health, memberDetail, lastProgress);
  }

  Verdict degradedBy(Finding finding) {
    return with(Optional.of(finding), detail);
  }

  Verdict progressedAt(Instant last) {
    return new Verdict(
        activity, failing, progressing, settled, stalled, degraded, detail, Optional.of(last));
  }

  private Verdict doing(String reason, String message, boolean moving, boolean done) {
    return new Verdict(
        new Finding(reason, message),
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
    return doing(
        "Paused",
        "spec.paused is set, so nothing is changed. " + activity.message(),
        false,
        settled && applied);
  }

  /** A plan that has come to rest is not yet applied while this is left to do. */
  Verdict still(String reason, String message) {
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
        new Finding(
            rested ? RETRYING : activity.reason(),
            (activity.message() + " The last try failed: " + cause.get()).strip());
    return new Verdict(
        next, true, rested || progressing, false, stalled, degraded, detail, lastProgress);
  }

  private boolean hibernated() {
    return !progressing && activity.reason().equals(Reason.HIBERNATED.title());
  }

  boolean ready() {
    return settled && stalled.isEmpty() && degraded.isEmpty();
  }

  /** Whether nothing is expected of the operator. */
  boolean atRest() {
    return ready() || hibernated() || activity.reason().equals("Paused");
  }

  /** What matters most. */
  Finding headline() {
    return degraded
        .filter(finding -> stalled.isEmpty() || !finding.reason().equals("MemberDown"))
        .or(() -> stalled)
        .orElse(activity);
  }
}
