package dev.elected.cluster.status;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Reason;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.NetworkAccess;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.LoginCertificate;
import dev.elected.cluster.model.PassErrors;
import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.cluster.resources.ClaimSizes;
import dev.elected.cluster.resources.ClientGate;
import dev.elected.cluster.resources.ClientResources;
import dev.elected.cluster.resources.Workload;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.member.MemberId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Joins the plan, the members' health and the pass's failures into one {@link ClusterConditions}.
 */
public record ConditionsBuilder(ObservedCluster observed, Observation seen) {

  public ClusterConditions of(
      EffectiveSpec effective, Step step, Workload workload, ClientGate gate, PassErrors errors) {
    ClusterConditions conditions =
        withHealth(
            ClusterConditions.of(
                observed.snapshot().names(), step, effective.refusal().or(errors::refusal)),
            effective.record(),
            Optional.of(step));
    Optional<ClusterStatus.Move> move =
        new MoveReport(seen, ClusterRecord.membersOf(effective.spec())).status();
    conditions = conditions.withMove(move);
    if (move.isPresent() && conditions.progressing()) {
      conditions = conditions.withNote(MoveReport.sentence(move.get()));
    }
    Set<MemberId> running = observed.snapshot().inventory().pods().keySet();
    if (step.reason() == Reason.HIBERNATED && !running.isEmpty()) {
      String message = "spec.hibernate is set; waiting for the pods of members %s to stop.";
      conditions = conditions.pending(step.reason(), message.formatted(running));
    }
    if (conditions.settled() && !gate.isOpen()) {
      conditions =
          conditions.pending(
              Reason.FOUNDING,
              "Clients are let in once the members' files are final and any authentication is on.");
    }
    return (conditions.settled()
            ? withNotes(beyondThePlan(conditions, workload), effective)
            : conditions)
        .withClientsLetIn(gate.isOpen())
        .afterFailure(errors.cause());
  }

  private ClusterConditions beyondThePlan(ClusterConditions settled, Workload workload) {
    ClusterConditions conditions = settled;
    List<String> growing = new ClaimSizes(observed.snapshot(), workload.spec().storage()).growing();
    if (!growing.isEmpty()) {
      String message =
          "Waiting for the volumes of %s to grow. Some drivers finish only when the pod restarts.";
      conditions = conditions.pending(Reason.GROWING_STORAGE, message.formatted(growing));
    }
    List<String> suspect =
        observed.dataInDoubt().stream().map(observed.snapshot().names()::member).toList();
    if (!suspect.isEmpty()) {
      conditions =
          conditions.pending(
              Reason.CHECKING_DATA,
              suspect + " stay out of service until their data is found to be the others'.");
    }
    Optional<String> uncompared = observed.dataCheckError();
    if (uncompared.isPresent()) {
      conditions =
          conditions.withNote(
              "The members' data cannot be compared: "
                  + MemberDiagnosis.sentence(uncompared.get(), 300));
    }
    if (ClientResources.isNarrowed(observed.snapshot().names(), workload.objects())) {
      conditions =
          conditions.withNote(
              "Someone has narrowed the client Service's type or source ranges, and that is kept over spec.service.");
    }
    List<String> older = workload.podsOfEarlierRelease();
    String pending =
        "An update from this release of the operator is pending for %s, and reaches each at its next restart.";
    return older.isEmpty() ? conditions : conditions.withNote(pending.formatted(older));
  }

  private ClusterConditions withNotes(ClusterConditions settled, EffectiveSpec effective) {
    ClusterSpec spec = effective.spec();
    ClusterConditions conditions = settled;
    if ((spec.auth() != null || LoginCertificate.isNeeded(observed.snapshot().engine()))
        && effective.record().revision(effective.revision()).takesPlaintextOnly()) {
      conditions =
          conditions.withNote(
              "The operator's password crosses the network unencrypted%s until the cluster is next restarted."
                  .formatted(
                      spec.auth() == null ? "" : ", and members show each other no certificate,"));
    }
    NetworkAccess access = requireNonNullElse(spec.networkPolicy(), NetworkAccess.DEFAULT);
    boolean exposed =
        spec.service() != null
            && !requireNonNullElse(spec.service().type(), "ClusterIP").equals("ClusterIP");
    return exposed && access.enabled() && access.clients() == null
        ? conditions.withNote(
            "Clients outside this namespace get through spec.service only if spec.networkPolicy.clients names them.")
        : conditions;
  }

  static ClusterConditions withoutPlan(ObservedCluster observed, ClusterConditions early) {
    return new ConditionsBuilder(observed, observed.seen())
        .withHealth(early, observed.record(), Optional.empty());
  }

  private ClusterConditions withHealth(
      ClusterConditions conditions, ClusterRecord record, Optional<Step> step) {
    Ledger ledger = seen.ledger();
    boolean stopped = ledger.hibernated() || ledger.rebootstrap().isPresent();
    return conditions
        .withDegraded(new DegradedCheck(observed.snapshot(), seen, record).degraded(step))
        .withDetail(
            stopped ? "" : new MemberDiagnosis(observed.snapshot(), record).of(seen.expected()));
  }
}
