package dev.elected.quorum;

import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import java.util.Set;

/**
 * One thing to do to the engine or to Kubernetes. Doing it twice does no more than doing it once.
 */
public sealed interface Action {
  /** The member that it is about. */
  MemberId member();

  /** Adds the member without a vote. */
  record Add(MemberId member, Quorum quorum) implements Action {}

  /** Gives the member its vote. */
  record Promote(MemberId member, Quorum quorum) implements Action {}

  /** Takes the member out of the configuration. */
  record Remove(MemberId member, Quorum quorum) implements Action {}

  /** Makes the member the leader. */
  record HandOver(MemberId member, Quorum quorum) implements Action {}

  /** Gives the member the address that the ledger's route calls for. */
  record Readdress(MemberId member, Quorum quorum) implements Action {}

  /** Commits the configuration again, unchanged, for a member that missed it. */
  record Restate(MemberId member, Quorum quorum) implements Action {}

  /** Has the member rewrite its file, unless it is doing so already. */
  record Defragment(MemberId member) implements Action {}

  /** Lets the cluster serve again. */
  record ClearAlarm(MaintenanceNeed alarm, Quorum quorum) implements Action {
    @Override
    public MemberId member() {
      return quorum.leader();
    }
  }

  /** Makes the root user, and has the cluster ask every client who it is. */
  record EnableAuthentication(Quorum quorum) implements Action {
    @Override
    public MemberId member() {
      return quorum.leader();
    }
  }

  /** Gives root the password that the spec asks for. */
  record SetRootPassword(Quorum quorum) implements Action {
    @Override
    public MemberId member() {
      return quorum.leader();
    }
  }

  /** Starts the {@link DiskTask} on the member's disk. */
  record RunDiskTask(MemberId member) implements Action {}

  /** Deletes those of the member's claims that have these UIDs. */
  record DeleteClaims(MemberId member, Set<String> uids) implements Action {}

  /** Deletes the member's pod if it has this UID. */
  record DeletePod(MemberId member, String uid, Manner manner) implements Action {}

  /** Stops an old member's pod if it has this UID. What is left of it, or follows it, is held. */
  record StopOldPod(MemberId member, String uid) implements Action {}

  /** Lets an old member's pod start if it is held and has this UID. */
  record ReleaseOldPod(MemberId member, String uid) implements Action {}

  /** How a pod is deleted. */
  enum Manner {
    /** Through the disruption budget, which settles a race with a drain. */
    EVICT,
    DELETE,
    /** Without waiting for its node. */
    FORCE
  }
}
