package dev.elected.cluster.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.MigrateFrom;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Encryption;
import dev.elected.engine.Engine;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.support.CanonicalJson;
import dev.elected.support.StoredFormat;
import io.fabric8.kubernetes.api.model.Pod;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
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
 * @param authenticatesMembers {@code spec.auth} has the members show each other certificates
 * @param loginsInForce the members have been seen to do what {@code spec.auth} asks
 */
@RecordBuilder
public record ClusterRecord(
    int format,
    String clusterId,
    int incarnation,
    String series,
    Ledger ledger,
    String version,
    String restartToken,
    Optional<Accepted> accepted,
    SortedMap<String, Revision> revisions,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean authenticatesMembers,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean loginsInForce,
    StorageEdit storageEdit)
    implements ClusterRecordBuilder.With {
  /** Format 2 only adds to the first: fields that may be absent, and the stage COPIED. */
  static final StoredFormat<ClusterRecord> FORMAT =
      new StoredFormat<>(ClusterRecord.class, List.of(first -> {}));

  public ClusterRecord {
    requireNonNull(ledger, "it has no ledger");
    requireNonNull(ledger.tlsPhase(), "it has no TLS phase");
    storageEdit = requireNonNullElse(storageEdit, StorageEdit.NONE);
  }

  /**
   * A spec that passed every check.
   *
   * @param rejection why Kubernetes later refused to make its pod; empty if it did not
   */
  public record Accepted(long generation, ClusterSpec spec, String revision, String rejection) {

    public Accepted rejectedFor(String cause) {
      return new Accepted(generation, spec, revision, cause);
    }
  }

  public static Optional<ClusterRecord> in(ClusterStatus status) {
    return Optional.ofNullable(status.ledger()).map(ClusterRecord::read);
  }

  static ClusterRecord read(String text) {
    return FORMAT.read(
        text, CanonicalJson.MAPPER, cause -> Refusal.format("status.ledger " + cause));
  }

  public static ClusterRecord unfounded(String clusterId) {
    return new ClusterRecord(
        FORMAT.version(),
        clusterId,
        1,
        UUID.randomUUID().toString().substring(0, 8),
        Ledger.UNFOUNDED,
        "",
        "",
        Optional.empty(),
        new TreeMap<>(),
        /* authenticatesMembers= */ false,
        /* loginsInForce= */ false,
        StorageEdit.NONE);
  }

  public static ClusterRecord recovered(ClaimIdentity kept, SortedMap<String, Revision> revisions) {
    Ledger ledger =
        Ledger.UNFOUNDED
            .withSequence(kept.sequence())
            .withFirstId(kept.firstId())
            .withStoredLogDisks(kept.logDisks())
            .withFounders(kept.founders())
            .withMembers(kept.members())
            .withTlsPhase(kept.tlsPhase())
            .withMigration(kept.migration())
            .withRebootstrap(kept.rebootstrap());
    return unfounded(kept.clusterId())
        .withIncarnation(kept.incarnation())
        .withLedger(ledger)
        .withVersion(kept.version())
        .withRevisions(revisions);
  }

  public ClaimIdentity identity(Engine engine, ClusterNames names) {
    return new ClaimIdentity(
        ClaimIdentity.FORMAT.version(),
        clusterId,
        names.home(),
        engine.name(),
        incarnation,
        ledger.sequence(),
        ledger.firstId(),
        ledger.founders(),
        ledger.members(),
        version,
        ledger.tlsPhase(),
        ledger.rebootstrap(),
        ledger.storedLogDisks(),
        ledger.migration());
  }

  /** Whether that spec differs from the last accepted one in {@code paused} at most. */
  public boolean isAcceptedExceptForPause(ClusterSpec spec) {
    return accepted
        .filter(last -> withoutPause(last.spec()).equals(withoutPause(spec)))
        .isPresent();
  }

  private static JsonNode withoutPause(ClusterSpec spec) {
    return CanonicalJson.MAPPER.<ObjectNode>valueToTree(spec).without("paused");
  }

  /** The IDs that a spec asks for. */
  public static MemberRange membersOf(ClusterSpec spec) {
    return new MemberRange(new MemberId(spec.firstMemberID()), spec.replicas());
  }

  /** The old cluster that this one is to take over, or has. */
  public Optional<MigrateFrom> migrateFrom(ClusterSpec spec) {
    return Optional.ofNullable(spec.migrateFrom())
        .or(
            () ->
                acceptedSpec().map(ClusterSpec::migrateFrom).filter(unused -> ledger.isMigrating()))
        .filter(
            from ->
                ledger.founders() == 0
                    || ledger
                        .migration()
                        .map(Migration::statefulSet)
                        .equals(Optional.of(from.statefulSetRef().name())));
  }

  /** The name of that member's pod, which may be an old member's. */
  public String podName(ClusterNames names, MemberId id) {
    return ledger.oldMember(id).map(OldMember::podName).orElse(names.member(id));
  }

  public ClusterAddresses addresses(ClusterNames names) {
    return new ClusterAddresses(names.namespace(), names.name(), clusterId);
  }

  public Revision revision(String name) {
    return requireNonNull(revisions.get(name), name);
  }

  /** The {@link TlsPhase#level} that the spec's revision gets. A new cluster starts at its goal. */
  public int levelFor(ClusterSpec spec) {
    return ledger.founders() == 0 && wantsTls(spec)
        ? TlsPhase.TOP_LEVEL
        : ledger.tlsPhase().level();
  }

  public boolean wantsTls(ClusterSpec spec) {
    return spec.tls() != null || authenticatesMembers;
  }

  /** Whether clients are told to use TLS. They are not while it is there for the members alone. */
  public boolean offersTls() {
    List<Encryption> secured =
        revisions.values().stream().map(Revision::encryption).filter(Encryption::takesTls).toList();
    return secured.stream().anyMatch(Encryption::clientsFirst)
        || (ledger.tlsPhase().offersTls()
            && (secured.isEmpty() || !secured.stream().allMatch(Encryption::membersOnly)));
  }

  /** Whether some member asks for logins, or is about to. */
  public boolean hasUsers() {
    return acceptedSpec().map(ClusterSpec::auth).isPresent() || serversKnowUsers();
  }

  /** Whether the files of some member, running or to come, have it look users up. */
  public boolean serversKnowUsers() {
    return revisions.values().stream().anyMatch(revision -> revision.auth() != null);
  }

  /** Absent before the cluster is founded. */
  public Optional<Revision> goodRevision() {
    return Optional.ofNullable(revisions.get(ledger.goodRevision()));
  }

  public Optional<ClusterSpec> acceptedSpec() {
    return accepted.map(Accepted::spec);
  }

  public Optional<Revision> revisionOf(Pod pod) {
    return Optional.ofNullable(revisions.get(ClusterNames.revisionOf(pod.getMetadata())));
  }

  /** A pod has a log volume before and after its member keeps the log there. */
  public boolean keepsLogWithData(Pod pod) {
    return ledger
        .storedLogDisks()
        .filter(disks -> Inventory.idOf(pod).filter(disks::includes).isEmpty())
        .isPresent();
  }

  /** When the first certificate that a pod was started with expires. */
  public Optional<Instant> certificateExpiry(Inventory inventory) {
    return inventory.pods().values().stream()
        .flatMap(pod -> revisionOf(pod).map(Revision::tls).stream())
        .map(tls -> Instant.ofEpochSecond(tls.expiresAt()))
        .min(Comparator.naturalOrder());
  }

  /** The incarnation rises in the very write that ends a rebootstrap. */
  public ClusterRecord with(Ledger next) {
    boolean rebootstrapped = ledger.rebootstrap().isPresent() && next.rebootstrap().isEmpty();
    return withLedger(next).withIncarnation(rebootstrapped ? incarnation + 1 : incarnation);
  }

  /**
   * A ledger that came from the claims has no good revision, and no pod can be made without one.
   */
  public ClusterRecord withGoodRevisionOr(String known) {
    return ledger.founders() == 0 || revisions.containsKey(ledger.goodRevision())
        ? this
        : with(ledger.withGoodRevision(known));
  }

  public ClusterRecord with(Accepted next) {
    return withAccepted(Optional.of(next));
  }

  public ClusterRecord with(Revision revision) {
    SortedMap<String, Revision> next = new TreeMap<>(revisions);
    next.putIfAbsent(revision.name(), revision);
    return withRevisions(next);
  }

  public ClusterRecord keepingRevisions(Set<String> names) {
    SortedMap<String, Revision> next = new TreeMap<>(revisions);
    next.keySet().retainAll(names);
    return withRevisions(next);
  }
}
