package dev.elected.quorum;

import dev.elected.api.ApiName;

/** What a member says that it is. */
public enum Role implements ApiName {
  LEADER,
  FOLLOWER,
  /** Follows a leader, without a vote. */
  LEARNER,
  /** Follows nobody, or does not answer. */
  UNKNOWN
}
