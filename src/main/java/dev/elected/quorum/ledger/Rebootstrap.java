package dev.elected.quorum.ledger;

import dev.elected.quorum.member.MemberId;
import java.util.Optional;

/**
 * A restore or a forced recovery in flight. No member may start until it is over, and it ends only
 * in a cluster of one, in the next incarnation.
 *
 * @param token the same for every try of this one
 * @param founder whose disk is being made that of the new cluster
 */
public record Rebootstrap(String token, Stage stage, Optional<MemberId> founder) {
  /** A recovery goes through the first three in turn. */
  public enum Stage {
    STOPPING,
    SURVEYING,
    REFOUNDING,
    RESTORING,
    /** The disks are copies of another cluster's, which the token names. A recovery ends it. */
    COPIED
  }

  public static Rebootstrap recovery(String token) {
    return new Rebootstrap(token, Stage.STOPPING, Optional.empty());
  }

  public static Rebootstrap copyOf(String origin) {
    return new Rebootstrap(origin, Stage.COPIED, Optional.empty());
  }

  public static Rebootstrap restore(String token, MemberId founder) {
    return new Rebootstrap(token, Stage.RESTORING, Optional.of(founder));
  }
}
