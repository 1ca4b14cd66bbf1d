package dev.elected.cluster;

import dev.elected.quorum.Ledger;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Reason;
import dev.elected.quorum.Seat;
import dev.elected.quorum.Step;
import java.util.List;
import java.util.Optional;

/** Joins the plan, the members' health and the pass's failures into one {@link Verdict}. */
record Assessment(Subject subject, Custody custody, Observation seen) {

  Verdict of(Intent intent, Step step, Workload workload) {
    Failures failures = custody.failures();
    Verdict verdict =
        withHealth(
            Verdict.of(subject.names(), step, intent.refusal().or(failures::refusal)),
            intent.record(),
            Optional.of(step));
    if (step.reason() == Reason.HIBERNATED && !subject.inventory().pods().isEmpty()) {
      verdict =
          verdict.still(
              step.reason().title(),
              "spec.hibernate is set; waiting for the pods of members "
                  + subject.inventory().pods().keySet()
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
          verdict.still(
              "GrowingStorage",
              "Waiting for the volumes of "
                  + growing
                  + " to grow. Some drivers finish only when the pod restarts.");
    }
    List<String> suspect =
        subject.inventory().pods().values().stream()
            .filter(
                pod -> Roles.isOutOfService(pod) && !custody.observer().dataHasPassed(subject, pod))
            .map(Inventory::nameOf)
            .toList();
    if (!suspect.isEmpty()) {
      verdict =
          verdict.still(
              Reason.CHECKING_DATA.title(),
              suspect + " stay out of service until their data is found to be the others'.");
    }
    Optional<String> uncompared = custody.observer().dataCheckError();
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
        new Health(subject, seen, record).degraded(step),
        ledger.asleep() || ledger.refounding().isPresent()
            ? ""
            : new Causes(subject).of(seen.seated(Seat::mayStart)));
  }
}
