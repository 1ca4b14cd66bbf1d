package dev.elected.cluster;

import dev.elected.quorum.Ledger;
import dev.elected.quorum.Observation;
import dev.elected.api.Reason;
import dev.elected.quorum.Seat;
import dev.elected.quorum.Step;
import java.util.List;
import java.util.Optional;

/** Joins the plan, the members' health and the pass's failures into one {@link Verdict}. */
record Assessment(Look look, Observation seen) {

  Verdict of(Intent intent, Step step, Workload workload, Failures failures) {
    Verdict verdict =
        withHealth(
            Verdict.of(look.subject().names(), step, intent.refusal().or(failures::refusal)),
            intent.record(),
            Optional.of(step));
    if (step.reason() == Reason.HIBERNATED && !look.subject().inventory().pods().isEmpty()) {
      verdict =
          verdict.still(
              step.reason(),
              "spec.hibernate is set; waiting for the pods of members "
                  + look.subject().inventory().pods().keySet()
                  + " to stop.");
    }
    return (verdict.settled() ? beyondThePlan(verdict, workload) : verdict)
        .afterFailure(failures.cause());
  }

  private Verdict beyondThePlan(Verdict settled, Workload workload) {
    Verdict verdict = settled;
    List<String> growing = workload.growingClaims();
    if (!growing.isEmpty()) {
      verdict =
          verdict.still(Reason.GROWING_STORAGE,
              "Waiting for the volumes of "
                  + growing
                  + " to grow. Some drivers finish only when the pod restarts.");
    }
    List<String> suspect = look.dataInDoubt().stream().map(look.subject().names()::member).toList();
    if (!suspect.isEmpty()) {
      verdict =
          verdict.still(
              Reason.CHECKING_DATA,
              suspect + " stay out of service until their data is found to be the others'.");
    }
    Optional<String> uncompared = look.dataCheckError();
    if (uncompared.isPresent()) {
      verdict =
          verdict.noting(
              "The members' data cannot be compared: " + Causes.sentence(uncompared.get(), 300));
    }
    List<String> older = workload.podsOfEarlierRelease();
    return older.isEmpty()
        ? verdict
        : verdict.noting(
            "An update from this release of the operator is pending for "
                + older
                + ", and reaches each at its next restart.");
  }

  /** The step is absent if the pass did not get as far as a plan. */
  Verdict withHealth(Verdict verdict, ClusterRecord record, Optional<Step> step) {
    Ledger ledger = seen.ledger();
    return verdict.with(
        new Health(look.subject(), seen, record).degraded(step),
        ledger.asleep() || ledger.refounding().isPresent()
            ? ""
            : new Causes(look.subject()).of(seen.seated(Seat::mayStart)));
  }
}
