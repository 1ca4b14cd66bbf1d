package dev.elected.cluster;

import static java.util.Objects.requireNonNull;

import dev.elected.quorum.Refounding;
import dev.elected.quorum.Seat;
import dev.elected.quorum.Wiring;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.List;
import java.util.Optional;

/**
 * What every claim carries, because status dies with the resource.
 *
 * @param sequence that of the ledger that these seats come from
 * @param version the oldest release among the voters; empty until they have all served
 */
record Identity(
    int format,
    String clusterId,
    String engine,
    int incarnation,
    long sequence,
    int founders,
    List<Seat> seats,
    String version,
    Wiring wiring,
    Optional<Refounding> refounding) {
  static final String ANNOTATION = "elected.dev/identity";
  static final StoredFormat<Identity> FORMAT = new StoredFormat<>(Identity.class, List.of());

  Identity {
    requireNonNull(seats, "it has no seats");
  }

  static Optional<Identity> on(PersistentVolumeClaim claim) {
    return Optional.ofNullable(claim.getMetadata().getAnnotations().get(ANNOTATION))
        .map(
            text ->
                FORMAT.read(
                    text,
                    
                    "The annotation " + ANNOTATION + " of claim " + claim.getMetadata().getName()));
  }

  /** Whether the two differ at most in their sequence, so that there is nothing to write. */
  boolean saysTheSameAs(Identity other) {
    return other.equals(
        new Identity(
            format,
            clusterId,
            engine,
            incarnation,
            other.sequence,
            founders,
            seats,
            version,
            wiring,
            refounding));
  }
}
