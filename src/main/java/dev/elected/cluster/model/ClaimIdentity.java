package dev.elected.cluster.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.elected.api.Refusal;
import dev.elected.quorum.ledger.LogDisks;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.Rebootstrap;
import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MemberId;
import dev.elected.support.CanonicalJson;
import dev.elected.support.StoredFormat;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;

/**
 * What every claim carries, because status dies with the resource.
 *
 * @param home the {@link ClusterNames#home} whose addresses the disk holds; empty if it is not
 *     known
 * @param sequence that of the ledger that these members come from
 * @param version the oldest release among the voters; empty until they have all served
 */
@RecordBuilder
public record ClaimIdentity(
    int format,
    String clusterId,
    String home,
    String engine,
    int incarnation,
    long sequence,
    MemberId firstId,
    int founders,
    @JsonProperty("seats") List<MemberState> members,
    String version,
    @JsonProperty("wiring") TlsPhase tlsPhase,
    @JsonProperty("refounding") Optional<Rebootstrap> rebootstrap,
    Optional<LogDisks> logDisks,
    Optional<Migration> migration)
    implements ClaimIdentityBuilder.With {
  public static final String ANNOTATION = "elected.dev/identity";
  static final StoredFormat<ClaimIdentity> FORMAT =
      new StoredFormat<>(ClaimIdentity.class, List.of(first -> first.put("home", "")));

  public ClaimIdentity {
    requireNonNull(members, "it has no members");
    firstId = requireNonNullElse(firstId, MemberId.LOWEST);
  }

  public static Optional<ClaimIdentity> on(PersistentVolumeClaim claim) {
    String where = "The annotation " + ANNOTATION + " of claim " + Inventory.nameOf(claim) + " ";
    return Optional.ofNullable(claim.getMetadata().getAnnotations().get(ANNOTATION))
        .map(
            text ->
                FORMAT.read(text, CanonicalJson.MAPPER, cause -> Refusal.format(where + cause)));
  }

  /** A copy becomes this cluster's only while no member may start. */
  public boolean isOfAnotherCluster(ClaimIdentity carried) {
    return !carried.clusterId.equals(clusterId)
        || (!carried.home.isEmpty() && !carried.home.equals(home) && rebootstrap.isEmpty());
  }

  /** Whether the two differ at most in their sequence, so that there is nothing to write. */
  public boolean equalsExceptForSequence(ClaimIdentity other) {
    return other.equals(withSequence(other.sequence));
  }
}
