package dev.elected.quorum.member;

/** Maintenance that a member reports, or trouble that only a person can end. */
public enum MaintenanceNeed {
  /** Enough of its file is free space to be worth a pause. */
  DEFRAGMENTING,
  /** The cluster takes no writes for lack of space. */
  SPACE_ALARM,
  /** Its file is at its quota, or too near it to end the alarm. */
  MORE_SPACE,
  /** Its last defragmentation freed nothing, as when its disk has no room for the copy. */
  ROOM_TO_DEFRAGMENT,
  /** The cluster takes no requests, because some member found that their data differs. */
  CORRUPTION_ALARM,
  /** The spec asks for user authentication, and it is off. */
  AUTHENTICATION,
  /** The spec asks for user authentication, and it is not yet known whether it is on. */
  LOGIN_CHECK,
  /** Root does not have the password that the spec asks for. */
  ROOT_PASSWORD,
  /** It has user authentication, and does not take the operator's password. */
  RIGHT_PASSWORD
}
