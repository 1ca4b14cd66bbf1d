package dev.elected.cluster.status;

import dev.elected.api.ApiName;
import dev.elected.api.ConditionReason;
import dev.elected.api.ConditionType;
import dev.elected.api.Conditions;
import dev.elected.api.Reason;
import dev.elected.api.backup.BackupSummary;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.cluster.model.ClientAddresses;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.cluster.resources.MemberRoles;
import dev.elected.cluster.validate.ActionAnswers;
import dev.elected.engine.ClusterAddresses;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.member.MemberId;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns what a pass saw and decided into status. It does no I/O. */
final class ClusterStatusBuilder {
  private ClusterStatusBuilder() {}

  static ClusterStatus of(
      ObservedCluster observed,
      ElectedCluster resource,
      ActionAnswers stored,
      ClusterConditions conditions) {
    ClusterSnapshot snapshot = observed.snapshot();
    MemberRoles roles = MemberRoles.in(observed.seen());
    Instant now = snapshot.now();
    ClusterStatus before = resource.getStatus();
    ClusterRecord record = stored.record();
    ClusterAddresses addresses = record.addresses(snapshot.names());
    Optional<ClusterStatus.Leader> leader =
        roles.quorum().map(quorum -> leader(snapshot, before, record, quorum));
    List<ClusterStatus.Member> members =
        record
            .ledger()
            .ids(state -> state.runsHere() && state.phase() != MemberState.Phase.RETIRED)
            .stream()
            .map(id -> member(before, addresses, roles, id))
            .toList();
    int ready = (int) members.stream().filter(ClusterStatus.Member::ready).count();
    // A new incarnation has no term until its first leader.
    boolean rebootstrapped = !Objects.equals(before.incarnation(), record.incarnation());
    Long term = roles.quorum().map(Quorum::term).orElse(rebootstrapped ? null : before.term());
    return new ClusterStatus(
        snapshot.generation(),
        state(conditions),
        ready + "/" + snapshot.spec().replicas(),
        orAbsent(record.version()),
        roles.quorum().map(quorum -> quorum.membership().voters().size()).orElse(before.replicas()),
        ready,
        snapshot.names().selector(),
        before.endpoints() != null || conditions.clientsLetIn()
            ? ClientAddresses.of(snapshot, record, observed.domain()).endpoints()
            : null,
        leader.orElse(null),
        term,
        record.incarnation(),
        record
            .certificateExpiry(snapshot.inventory())
            .map(expiry -> new ClusterStatus.TlsStatus(expiry.toString()))
            .orElse(null),
        BackupSummary.of(snapshot.backups(), before.backup()),
        conditions.move().orElse(null),
        MigrationReport.of(snapshot.spec(), record.ledger(), roles, conditions),
        record
            .ledger()
            .migration()
            .filter(Migration::isCommitted)
            .map(Migration::statefulSet)
            .orElse(null),
        members,
        stored.answers(),
        conditions(
            resource,
            conditions,
            leader.map(led -> led.podName() + " leads in term " + term + "."),
            roles.quorum().map(quorum -> FaultTolerance.of(observed, quorum).verdict()),
            roles.seen().quorumMayServe(),
            now),
        lastProgress(conditions),
        record.accepted().isEmpty() ? before.ledger() : CanonicalJson.write(record));
  }

  /** For a pass that saw no member, and so can vouch for no leader. */
  static ClusterStatus unobserved(
      ElectedCluster resource, ClusterConditions conditions, Instant now) {
    ClusterStatus before = resource.getStatus();
    return new ClusterStatus(
        resource.getMetadata().getGeneration(),
        state(conditions),
        "0/" + resource.getSpec().replicas(),
        before.version(),
        before.replicas(),
        0,
        ClusterNames.of(resource).selector(),
        before.endpoints(),
        null,
        before.term(),
        before.incarnation(),
        before.tls(),
        before.backup(),
        null,
        MigrationReport.unobserved(resource.getSpec(), before.migration(), conditions),
        before.migratedFrom(),
        List.of(),
        before.actions(),
        conditions(
            resource, conditions, Optional.empty(), Optional.empty(), before.ledger() != null, now),
        lastProgress(conditions),
        before.ledger());
  }

  private static String state(ClusterConditions conditions) {
    return conditions.ready() && conditions.activity().reason() != Reason.PAUSED
        ? ConditionType.READY.title()
        : conditions.headline().reason().title();
  }

  private static ClusterStatus.Leader leader(
      ClusterSnapshot snapshot, ClusterStatus before, ClusterRecord record, Quorum quorum) {
    ClusterStatus.Leader last = before.leader();
    String since =
        last != null && Objects.equals(before.term(), quorum.term())
            ? last.electedTime()
            : snapshot.now().truncatedTo(ChronoUnit.SECONDS).toString();
    MemberId id = quorum.leader();
    Optional<OldMember> old = record.ledger().oldMember(id);
    return new ClusterStatus.Leader(
        id.value(),
        record.podName(snapshot.names(), id),
        old.map(OldMember::host).orElse(record.addresses(snapshot.names()).host(id)),
        record
            .ledger()
            .migration()
            .filter(unused -> old.isPresent())
            .map(migration -> migration.clientPorts().get(0))
            .orElse(snapshot.engine().clientPort()),
        since);
  }

  private static ClusterStatus.Member member(
      ClusterStatus before, ClusterAddresses addresses, MemberRoles roles, MemberId id) {
    Optional<String> engineId =
        roles.quorum().isPresent()
            ? roles.quorum().get().membership().engineId(id)
            : before.members().stream()
                .filter(last -> last.id() == id.value())
                .findFirst()
                .map(ClusterStatus.Member::engineID);
    return new ClusterStatus.Member(
        id.value(),
        addresses.member(id),
        ApiName.titleOf(roles.of(id)),
        roles.ready(id),
        engineId.orElse(null));
  }

  private static @Nullable String lastProgress(ClusterConditions conditions) {
    return conditions.lastProgress().map(Instant::toString).orElse(null);
  }

  private static List<Condition> conditions(
      ElectedCluster resource,
      ClusterConditions conditions,
      Optional<String> leader,
      Optional<ConditionReason> tolerance,
      boolean mayServe,
      Instant now) {
    var accepted = new ConditionReason(Reason.SPEC_ACCEPTED, "Nothing in the spec needs an edit.");
    var fine =
        new ConditionReason(
            Reason.NOTHING_TO_DO,
            conditions.stalled().isPresent()
                ? "See the condition Stalled."
                : "Nothing needs a person.");
    var all =
        new Conditions(
                resource.getStatus().conditions(), resource.getMetadata().getGeneration(), now)
            .set(ConditionType.READY, conditions.ready(), conditions.headline());
    if (leader.isPresent()) {
      all.set(ConditionType.AVAILABLE, true, Reason.QUORUM_SERVES, "A quorum serves.")
          .set(ConditionType.LEADER_ELECTED, true, Reason.LEADER_ELECTED, leader.get());
    } else if (mayServe) {
      all.unknown(ConditionType.AVAILABLE, "The operator cannot tell whether a quorum serves.")
          .unknown(ConditionType.LEADER_ELECTED, "The operator cannot tell who leads.");
    } else {
      all.set(ConditionType.AVAILABLE, false, Reason.NO_QUORUM, "No quorum serves.")
          .set(ConditionType.LEADER_ELECTED, false, Reason.NO_LEADER, "No leader has a quorum.");
    }
    all.set(ConditionType.PROGRESSING, conditions.progressing(), conditions.activity())
        .set(ConditionType.STALLED, conditions.stalled(), accepted)
        .set(ConditionType.DEGRADED, conditions.degraded(), fine);
    if (tolerance.isEmpty() && mayServe) {
      return all.unknown(ConditionType.FAULT_TOLERANT, "The operator cannot tell who serves.")
          .list();
    }
    ConditionReason spread =
        tolerance.orElse(new ConditionReason(Reason.NO_QUORUM, "No quorum serves."));
    return all.set(ConditionType.FAULT_TOLERANT, spread.reason() == Reason.MEMBERS_SPREAD, spread)
        .list();
  }

  private static @Nullable String orAbsent(String text) {
    return text.isEmpty() ? null : text;
  }
}
