package dev.elected.quorum;

/** The name of a step, or of what the cluster waits for. These are public, in status and Events. */
public enum Reason {
  SETTLED("Settled"),
  HIBERNATED("Hibernated"),

  FOUNDING("Founding"),
  WAKING("Waking"),
  ADDING_MEMBER("AddingMember"),
  PROMOTING_MEMBER("PromotingMember"),
  REMOVING_MEMBER("RemovingMember"),
  DISCARDING_DISK("DiscardingDisk"),
  RESTARTING_MEMBER("RestartingMember"),
  MOVING_LEADERSHIP("MovingLeadership"),

  SWITCHING_TLS("SwitchingTLS"),
  ENABLING_AUTHENTICATION("EnablingAuthentication"),
  DEFRAGMENTING("Defragmenting"),
  CLEARING_ALARM("ClearingAlarm"),
  CHECKING_DATA("CheckingData"),
  RESTORING("Restoring"),
  RECOVERING("Recovering"),
  MEMBER_UNREACHABLE("MemberUnreachable"),
  MEMBER_NOT_FOLLOWING("MemberNotFollowing"),
  NO_LEADER("NoLeader"),
  LEADER_NOT_OBSERVED("LeaderNotObserved"),
  DATA_DIFFERS("DataDiffers"),
  TERMS_DIFFER("TermsDiffer"),
  CHANGE_PENDING("ChangePending"),
  CONFIG_VERSIONS_DIFFER("ConfigVersionsDiffer"),
  PEER_SETS_DIFFER("PeerSetsDiffer"),
  CATCHING_UP("CatchingUp"),
  QUORUM_AT_RISK("QuorumAtRisk"),
  WAITING_FOR_OLD_POD("WaitingForOldPod"),
  MEMBER_CANNOT_START("MemberCannotStart"),
  MEMBER_UNOBSERVABLE("MemberUnobservable"),
  POD_REFUSED("PodRefused"),
  BACKUP_REFUSED("BackupRefused"),
  RECOVERY_FAILED("RecoveryFailed"),
  DISKS_LOST("DisksLost");

  private final String title;

  Reason(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** Whether nothing is under way and nothing is awaited. */
  public boolean atRest() {
    return this == SETTLED || this == HIBERNATED;
  }
}
