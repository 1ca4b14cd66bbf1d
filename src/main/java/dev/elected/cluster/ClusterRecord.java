package dev.elected.cluster;

import dev.elected.support.CanonicalJson;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.ClusterSpec;
import dev.elected.api.ClusterStatus;
import dev.elected.engine.Engine;
import dev.elected.engine.Site;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.Wiring;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/**
 * What is stored in {@code status.ledger}.
 *
 * @param series tells this run of ledger sequences from that of an earlier resource
 * @param version the oldest release among the voters; empty until they have all served
 * @param accepted the last spec that was not refused, on which the cluster runs meanwhile
 * @param revisions every revision that a pod runs or may be given, by name
 */
record ClusterRecord(
    int format,
    String clusterId,
    int incarnation,
    String series,
    Ledger ledger,
    String version,
    String restartToken,
    Optional<Accepted> accepted,
    SortedMap<String, Revision> revisions) {
  static final StoredFormat<ClusterRecord> FORMAT = new StoredFormat<>(ClusterRecord.class, List.of());

  ClusterRecord {
    requireNonNull(ledger, "it has no ledger");
    requireNonNull(ledger.wiring(), "it has no wiring");
  }

  /**
   * A spec that passed every check.
   *
   * @param rejection why Kubernetes later refused to make its pod; empty if it did not
   */
  record Accepted(long generation, ClusterSpec spec, String revision, String rejection) {

    Accepted rejectedFor(String cause) {
      return new Accepted(generation, spec, revision, cause);
    }

    
  }

  static Optional<ClusterRecord> in(ClusterStatus status) {
    return Optional.ofNullable(status.ledger())
        .map(text -> FORMAT.read(text,  "status.ledger"));
  }

  static ClusterRecord unfounded(String clusterId) {
    return new ClusterRecord(
        FORMAT.version(),
        clusterId,
        1,
        newSeries(),
        Ledger.UNFOUNDED,
        "",
        "",
        Optional.empty(),
        new TreeMap<>());
  }

  static ClusterRecord recovered(Identity kept, SortedMap<String, Revision> revisions) {
    var ledger =
        new Ledger(
            kept.sequence(),
            kept.founders(),
            kept.seats(),
            "",
            Optional.empty(),
            Optional.empty(),
            false,
            kept.wiring(),
            Optional.empty(),
            kept.refounding());
    return new ClusterRecord(
        FORMAT.version(),
        kept.clusterId(),
        kept.incarnation(),
        newSeries(),
        ledger,
        kept.version(),
        "",
        Optional.empty(),
        revisions);
  }

  private static String newSeries() {
    return UUID.randomUUID().toString().substring(0, 8);
  }

  Identity identity(Engine engine) {
    return new Identity(
        Identity.FORMAT.version(),
        clusterId,
        engine.name(),
        incarnation,
        ledger.sequence(),
        ledger.founders(),
        ledger.seats(),
        version,
        ledger.wiring(),
        ledger.refounding());
  }

  /** Whether that spec differs from the last accepted one in {@code paused} at most. */
  boolean isAcceptedExceptForPause(ClusterSpec spec) {
    return accepted.filter(last -> withoutPause(last.spec()).equals(withoutPause(spec))).isPresent();
  }

  private static JsonNode withoutPause(ClusterSpec spec) {
    return CanonicalJson.MAPPER.<ObjectNode>valueToTree(spec).without("paused");
  }

  Site site(Names names) {
    return new Site(names.namespace(), names.name(), clusterId);
  }

  Revision revision(String name) {
    return requireNonNull(revisions.get(name), name);
  }

  /** The {@link Wiring#level} that the spec's revision gets. A new cluster starts at its goal. */
  int levelFor(ClusterSpec spec) {
    return ledger.founders() == 0 && spec.tls() != null
        ? Wiring.TOP_LEVEL
        : ledger.wiring().level();
  }

  Optional<Revision> revisionOf(Pod pod) {
    return Optional.ofNullable(
        revisions.get(pod.getMetadata().getLabels().getOrDefault(Names.REVISION, "")));
  }

  /** When the first certificate that a pod was started with expires. */
  Optional<Instant> certificateExpiry(Inventory inventory) {
    return inventory.pods().values().stream()
        .flatMap(pod -> revisionOf(pod).map(Revision::tls).stream())
        .map(tls -> Instant.ofEpochSecond(tls.expiresAt()))
        .min(Comparator.naturalOrder());
  }

  /** The incarnation rises in the very write that ends a refounding. */
  ClusterRecord with(Ledger next) {
    boolean refounded = ledger.refounding().isPresent() && next.refounding().isEmpty();
    return new ClusterRecord(
        format,
        clusterId,
        refounded ? incarnation + 1 : incarnation,
        series,
        next,
        version,
        restartToken,
        accepted,
        revisions);
  }

  /**
   * A ledger that came from the claims has no good revision, and no pod can be made without one.
   */
  ClusterRecord withGoodRevisionOr(String known) {
    return ledger.founders() == 0 || revisions.containsKey(ledger.goodRevision())
        ? this
        : with(ledger.withGoodRevision(known));
  }

  ClusterRecord withVersion(String next) {
    return new ClusterRecord(
        format, clusterId, incarnation, series, ledger, next, restartToken, accepted, revisions);
  }

  ClusterRecord withRestartToken(String next) {
    return new ClusterRecord(
        format, clusterId, incarnation, series, ledger, version, next, accepted, revisions);
  }

  ClusterRecord with(Accepted next) {
    return new ClusterRecord(
        format,
        clusterId,
        incarnation,
        series,
        ledger,
        version,
        restartToken,
        Optional.of(next),
        revisions);
  }

  ClusterRecord with(Revision revision) {
    SortedMap<String, Revision> next = new TreeMap<>(revisions);
    next.putIfAbsent(revision.name(), revision);
    return withRevisions(next);
  }

  ClusterRecord keepingRevisions(Set<String> names) {
    SortedMap<String, Revision> next = new TreeMap<>(revisions);
    next.keySet().retainAll(names);
    return withRevisions(next);
  }

  private ClusterRecord withRevisions(SortedMap<String, Revision> next) {
    return new ClusterRecord(
        format, clusterId, incarnation, series, ledger, version, restartToken, accepted, next);
  }
}
