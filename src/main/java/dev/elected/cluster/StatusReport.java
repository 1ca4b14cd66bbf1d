package dev.elected.cluster;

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

  static ClusterStatus of(Subject subject, Actions stored, Roles roles, Verdict verdict) {
    Instant now = subject.now();
    ClusterStatus before = subject.resource().getStatus();
    ClusterRecord record = stored.record();
    Site site = record.site(subject.names());
    Optional<ClusterStatus.Leader> leader =
        roles.quorum().map(quorum -> leader(subject, site, quorum, now));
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
        ready + "/" + subject.resource().getSpec().replicas(),
        orAbsent(record.version()),
        roles.quorum().map(quorum -> quorum.membership().voters().size()).orElse(before.replicas()),
        ready,
        subject.names().selector(),
        orAbsent(endpoints(subject, record)),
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
        conditions(
            subject.resource(),
            verdict,
            leader.map(led -> led.podName() + " leads in term " + term + "."),
            roles.seen().quorumMayServe(),
            now),
        lastProgress(verdict),
        record.accepted().isEmpty() ? before.ledger() : Json.write(record));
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

  /** A leaving member is dropped before its removal, and a joiner is listed only once it votes. */
  static String endpoints(Subject subject, ClusterRecord record) {
    Site site = record.site(subject.names());
    return record.ledger().ids(Seat::votes).stream()
        .map(site::host)
        .map(
            record.ledger().wiring().offersTls()
                ? subject.engine()::secureEndpoint
                : subject.engine()::endpoint)
        .collect(Collectors.joining(","));
  }

  private static String state(Verdict verdict) {
    return verdict.ready() && !verdict.activity().reason().equals("Paused")
        ? "Ready"
        : verdict.headline().reason();
  }

  private static ClusterStatus.Leader leader(
      Subject subject, Site site, Quorum quorum, Instant now) {
    ClusterStatus before = subject.resource().getStatus();
    ClusterStatus.Leader last = before.leader();
    String since =
        last != null && Objects.equals(before.term(), quorum.term())
            ? last.electedTime()
            : now.truncatedTo(ChronoUnit.SECONDS).toString();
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
    Finding headline = verdict.headline();
    Finding stalled =
        verdict.stalled().orElse(new Finding("SpecAccepted", "Nothing in the spec needs an edit."));
    Finding degraded =
        verdict.degraded().orElse(new Finding("NothingToDo", "Nothing needs a person."));
    boolean led = leader.isPresent();
    var conditions =
        new Conditions(
                resource.getStatus().conditions(), resource.getMetadata().getGeneration(), now)
            .set("Ready", verdict.ready(), headline.reason(), headline.message());
    if (!led && mayServe) {
      conditions
          .unknown("Available", "NotObserved", "The operator cannot tell whether a quorum serves.")
          .unknown("LeaderElected", "NotObserved", "The operator cannot tell who leads.");
    } else {
      conditions
          .set(
              "Available",
              led,
              led ? "QuorumServes" : "NoQuorum",
              led ? "A quorum serves." : "No quorum serves.")
          .set(
              "LeaderElected",
              led,
              led ? "LeaderElected" : "NoLeader",
              leader.orElse("No leader has a quorum."));
    }
    return conditions
        .set(
            "Progressing",
            verdict.progressing(),
            verdict.activity().reason(),
            verdict.activity().message())
        .set("Stalled", verdict.stalled().isPresent(), stalled.reason(), stalled.message())
        .set("Degraded", verdict.degraded().isPresent(), degraded.reason(), degraded.message())
        .list();
  }

  private static @Nullable String orAbsent(String text) {
    return text.isEmpty() ? null : text;
  }
}
