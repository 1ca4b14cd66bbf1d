package dev.elected.cluster;

import dev.elected.support.CanonicalJson;
import dev.elected.api.ConditionReason;
import dev.elected.api.ConditionType;
import dev.elected.api.Reason;
import static java.util.Objects.requireNonNull;

import dev.elected.api.BackupSummary;
import dev.elected.api.ClusterStatus;
import dev.elected.api.Conditions;
import dev.elected.api.ElectedCluster;
import dev.elected.engine.Site;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Seat;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns what a pass saw and decided into status. It does no I/O. */
final class StatusReport {
  private StatusReport() {}

  static ClusterStatus of(Subject subject, ElectedCluster resource, Actions stored, Roles roles, Verdict verdict) { Instant now = subject.now(); ClusterStatus before = resource.getStatus();
    ClusterRecord record = stored.record();
    Site site = record.site(subject.names());
    Optional<ClusterStatus.Leader> leader =
        roles.quorum().map(quorum -> leader(subject, before, site, quorum));
    List<ClusterStatus.Member> members =
        record.ledger().ids(seat -> seat.phase() != Seat.Phase.RETIRED).stream()
            .map(id -> member(before, site, roles, id))
            .toList();
    int ready = (int) members.stream().filter(ClusterStatus.Member::ready).count();
    // The terms of an earlier incarnation say nothing of this one.
    boolean refounded = !Objects.equals(before.incarnation(), record.incarnation());
    Long term = roles.quorum().map(Quorum::term).orElse(refounded ? null : before.term());
    return new ClusterStatus(
        subject.generation(),
        state(verdict),
        ready + "/" + subject.spec().replicas(),
        orAbsent(record.version()),
        roles.quorum().map(quorum -> quorum.membership().voters().size()).orElse(before.replicas()),
        ready,
        subject.names().selector(),
        orAbsent(subject.endpoints(record)),
        leader.orElse(null),
        term,
        record.incarnation(),
        record
            .certificateExpiry(subject.inventory())
            .map(expiry -> new ClusterStatus.TlsStatus(expiry.toString()))
            .orElse(null),
        BackupSummary.of(subject.backups(), before.backup()),
        members,
        stored.answers(),
        conditions(resource,
            verdict,
            leader.map(led -> led.podName() + " leads in term " + term + "."),
            roles.seen().quorumMayServe(),
            now),
        lastProgress(verdict),
        record.accepted().isEmpty() ? before.ledger() : CanonicalJson.write(record));
  }

  /** For a pass that saw no member, and so can vouch for no leader. */
  static ClusterStatus unobserved(ElectedCluster resource, Verdict verdict, Instant now) {
    ClusterStatus before = resource.getStatus();
    return new ClusterStatus(
        resource.getMetadata().getGeneration(),
        state(verdict),
        "0/" + resource.getSpec().replicas(),
        before.version(),
        before.replicas(),
        0,
        Names.of(resource).selector(),
        before.endpoints(),
        null,
        before.term(),
        before.incarnation(),
        before.tls(),
        before.backup(),
        List.of(),
        before.actions(),
        conditions(resource, verdict, Optional.empty(), before.ledger() != null, now),
        lastProgress(verdict),
        before.ledger());
  }

  

  private static String state(Verdict verdict) {
    return verdict.ready() && verdict.activity().reason() != Reason.PAUSED ? ConditionType.READY.title() : verdict.headline().reason().title();
  }

  private static ClusterStatus.Leader leader(
      Subject subject, ClusterStatus before, Site site, Quorum quorum) {
    ClusterStatus.Leader last = before.leader();
    String since =
        last != null && Objects.equals(before.term(), quorum.term())
            ? last.electedTime()
            : subject.now().truncatedTo(ChronoUnit.SECONDS).toString();
    MemberId id = quorum.leader();
    return new ClusterStatus.Leader(
        id.value(),
        site.member(id),
        site.host(id),
        requireNonNull(subject.engine().ports().get("client")),
        since);
  }

  private static ClusterStatus.Member member(
      ClusterStatus before, Site site, Roles roles, MemberId id) {
    String role = roles.of(id).name();
    Optional<String> engineId =
        roles.quorum().isPresent()
            ? roles.quorum().get().membership().engineId(id)
            : before.members().stream()
                .filter(last -> last.id() == id.value())
                .findFirst()
                .map(ClusterStatus.Member::engineID);
    return new ClusterStatus.Member(
        id.value(),
        site.member(id),
        role.charAt(0) + role.substring(1).toLowerCase(Locale.ROOT),
        roles.ready(id),
        engineId.orElse(null));
  }

  private static @Nullable String lastProgress(Verdict verdict) {
    return verdict.lastProgress().map(Instant::toString).orElse(null);
  }

  private static List<Condition> conditions(
      ElectedCluster resource,
      Verdict verdict,
      Optional<String> leader,
      boolean mayServe,
      Instant now) {
    
    ConditionReason stalled =
        verdict.stalled().orElse(new ConditionReason(Reason.SPEC_ACCEPTED, "Nothing in the spec needs an edit."));
    ConditionReason degraded =
        verdict.degraded().orElse(new ConditionReason(Reason.NOTHING_TO_DO, "Nothing needs a person."));
    boolean led = leader.isPresent();
    var conditions =
        new Conditions(
                resource.getStatus().conditions(), resource.getMetadata().getGeneration(), now)
            .set(ConditionType.READY, verdict.ready(), verdict.headline());
    if (led) {
      conditions
          .set(ConditionType.AVAILABLE, true, new ConditionReason(Reason.QUORUM_SERVES, "A quorum serves."))
          .set(ConditionType.LEADER_ELECTED, true, new ConditionReason(Reason.LEADER_ELECTED, leader.orElseThrow()));
    } else if (mayServe) {
      conditions
          .unknown(ConditionType.AVAILABLE, "The operator cannot tell whether a quorum serves.")
          .unknown(ConditionType.LEADER_ELECTED, "The operator cannot tell who leads.");
    } else {
      conditions
          .set(ConditionType.AVAILABLE, false, new ConditionReason(Reason.NO_QUORUM, "No quorum serves."))
          .set(ConditionType.LEADER_ELECTED, false, new ConditionReason(Reason.NO_LEADER, "No leader has a quorum."));
    }
    return conditions
        .set(ConditionType.PROGRESSING, verdict.progressing(), verdict.activity())
        .set(ConditionType.STALLED, verdict.stalled().isPresent(), stalled)
        .set(ConditionType.DEGRADED, verdict.degraded().isPresent(), degraded)
        .list();
  }

  private static @Nullable String orAbsent(String text) {
    return text.isEmpty() ? null : text;
  }
}
