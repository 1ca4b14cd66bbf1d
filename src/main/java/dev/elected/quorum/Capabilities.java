package dev.elected.quorum;

import dev.elected.quorum.ledger.MemberState;

/**
 * All that the planner knows of an engine.
 *
 * @param handsOver the leader can pass leadership to a member that the operator names
 * @param fencesRemoved a removed member is told apart from a later one with its ID, so its process
 *     may still be running when that one joins
 * @param missesChanges a member that syncs while a membership change commits can keep the old
 *     configuration
 * @param mostFounders how many members can found a cluster together; a larger one grows from there
 */
public record Capabilities(
    Joining joining,
    boolean handsOver,
    boolean fencesRemoved,
    boolean missesChanges,
    int mostFounders) {

  /** Founders each carry the whole list of founders, so there is always a limit. */
  private static final int MOST_FOUNDERS = 7;

  public Capabilities(
      Joining joining, boolean handsOver, boolean fencesRemoved, boolean missesChanges) {
    this(joining, handsOver, fencesRemoved, missesChanges, MOST_FOUNDERS);
  }

  /** Without a quorum to ask, a member on its way in or out may or may not count. */
  public boolean mayVote(MemberState state) {
    return state.mayStart()
        && (joining == Joining.UNAIDED || state.phase() != MemberState.Phase.JOINING);
  }

  /** How a member gets into the configuration. */
  public enum Joining {
    /** Added as a learner, then started, then promoted. */
    ANNOUNCED,
    /** Started, and follows from outside the configuration until it is promoted. */
    UNANNOUNCED,
    /** Started; it asks to be added, and the leader promotes it. */
    UNAIDED
  }
}
