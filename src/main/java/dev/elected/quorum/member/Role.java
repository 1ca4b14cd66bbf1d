package dev.elected.quorum.member;

/** What a member says that it is. */
public enum Role {
  LEADER,
  FOLLOWER,
  /** Follows a leader, without a vote. */
  LEARNER,
  /** Follows nobody, or does not answer. */
  UNKNOWN
}
