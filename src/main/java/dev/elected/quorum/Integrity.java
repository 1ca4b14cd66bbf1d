package dev.elected.quorum;

import dev.elected.api.Reason;
import dev.elected.quorum.member.MemberId;
import java.util.Optional;
import java.util.Set;

/**
 * What the last comparison of the voters' data showed.
 *
 * @param damaged the members whose data differs from that of a majority
 */
public record Integrity(State state, Set<MemberId> damaged) {
  public static final Integrity UNKNOWN = new Integrity(State.UNKNOWN, Set.of());

  /** Where the comparison stands. */
  public enum State {
    /** The engine has no checksums, or they could not be compared. */
    UNKNOWN,
    /** Nothing speaks against it, but it is to be compared before the members change. */
    UNCHECKED,
    /** A member has just started, or a difference is yet to be confirmed. */
    CHECKING,
    SAME,
    /** A majority agrees, and some members differ. */
    DAMAGED,
    /** They differ, and no majority agrees, so any disk may be the right one. */
    DISPUTED
  }

  public boolean is(State other) {
    return state == other;
  }

  /** A joiner would copy, and so add weight to, data that may be wrong. */
  public Optional<Step> objection() {
    return switch (state) {
      case UNCHECKED, CHECKING ->
          Optional.of(Step.waitFor(Reason.CHECKING_DATA, "Comparing the members' data."));
      case DISPUTED ->
          Optional.of(
              Step.waitFor(
                  Reason.DATA_DIFFERS,
                  "The members' data differs, so none is added or removed unasked."));
      case UNKNOWN, SAME, DAMAGED -> Optional.empty();
    };
  }
}
