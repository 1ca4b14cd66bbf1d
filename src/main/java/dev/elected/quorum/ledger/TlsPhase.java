package dev.elected.quorum.ledger;

import java.util.List;

/**
 * Where a cluster is between plaintext and TLS. The way has five moves, which in turn restart the
 * members onto the next level and readdress them to the next route. A level serves the routes on
 * both sides of it, so members on two neighbouring steps always reach each other.
 *
 * @param from the step that some members may still be on; the same once all have moved
 */
public record TlsPhase(int step, int from) {
  public static final TlsPhase PLAIN = new TlsPhase(0, 0);
  public static final TlsPhase SECURE = new TlsPhase(5, 5);

  /** Clients are served with TLS, and the members still speak plaintext to each other. */
  public static final TlsPhase FOR_CLIENTS = new TlsPhase(1, 1);

  /** The level at which members take no plaintext from each other. */
  public static final int TOP_LEVEL = 3;

  public TlsPhase {
    if (Math.min(step, from) < 0 || Math.max(step, from) > 5 || Math.abs(step - from) > 1) {
      throw new IllegalArgumentException("no move leads from step " + from + " to " + step);
    }
  }

  /** What new pods get: 0 is plaintext, 1 and 2 take both, and 3 is TLS. */
  public int level() {
    return (step + 1) / 2;
  }

  public PeerRoute route() {
    return List.of(PeerRoute.PLAIN, PeerRoute.INTERIM, PeerRoute.SECURE).get(step / 2);
  }

  /** Whether clients are told to use TLS, which every member then takes. */
  public boolean offersTls() {
    return Math.min(step, from) >= 2;
  }

  public boolean underWay() {
    return !equals(PLAIN) && !equals(SECURE);
  }

  public TlsPhase reversed() {
    return new TlsPhase(/* step= */ from, /* from= */ step);
  }

  public boolean changesLevel() {
    return level() != reversed().level();
  }
}
