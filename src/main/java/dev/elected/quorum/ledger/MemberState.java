package dev.elected.quorum.ledger;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.util.Set;

/**
 * A member ID that is in use, and how far its member has come.
 *
 * @param markedForReplacement a person asked for its replacement, or a recovery has left it behind
 * @param oldPodUid a pod that must go: a joiner's from before its instructions, a retired one, or
 *     that of an old member that is leaving
 * @param oldClaimUids the claims of a retired member
 */
public record MemberState(
    MemberId id,
    Type type,
    Phase phase,
    @JsonProperty("condemned") boolean markedForReplacement,
    String oldPodUid,
    Set<String> oldClaimUids) {

  public MemberState {
    type = requireNonNullElse(type, Type.REGULAR); // Format 1 has no other.
  }

  /** Why a member is in the cluster. */
  public enum Type {
    /** The spec asks for it, or did. */
    REGULAR,
    /** It keeps the voters' number up while others are rebuilt. */
    SPARE,
    /** Someone else runs it. It counts toward the quorum, and has no pod or claim of ours. */
    EXTERNAL
  }

  /** A member moves down this list, and back only where a removal turns out to cost the quorum. */
  public enum Phase {
    /** May start blank, as a voter, and has not been seen to. */
    FOUNDING,
    /** To be announced to the cluster; may not start yet. */
    ADDING,
    /** May start blank, without a vote. */
    JOINING,
    /** Has data and no vote. From here on a blank disk cannot start. */
    JOINED,
    VOTING,
    /** To be removed. Not called off by an edit, because the call may already be on its way. */
    LEAVING,
    /** Removed. Its pod and claims are to be deleted, and it may not start. */
    RETIRED
  }

  public static MemberState of(MemberId id, Phase phase) {
    return of(id, Type.REGULAR, phase);
  }

  public static MemberState of(MemberId id, Type type, Phase phase) {
    return new MemberState(id, type, phase, false, "", Set.of());
  }

  public MemberState joining(ObservedMember member) {
    return new MemberState(
        id, type, Phase.JOINING, markedForReplacement, member.podUid(), Set.of());
  }

  public MemberState retired(ObservedMember member) {
    return new MemberState(
        id, type, Phase.RETIRED, false, member.podUid(), member.disk().claimUids());
  }

  public MemberState leaving(ObservedMember member) {
    return new MemberState(id, type, Phase.LEAVING, false, member.podUid(), Set.of());
  }

  public MemberState in(Phase next) {
    return new MemberState(id, type, next, markedForReplacement, "", Set.of());
  }

  public MemberState as(Type next) {
    return new MemberState(id, next, phase, markedForReplacement, oldPodUid, oldClaimUids);
  }

  public MemberState markForReplacement() {
    return new MemberState(id, type, phase, true, oldPodUid, oldClaimUids);
  }

  public MemberState unmarked() {
    return new MemberState(id, type, phase, false, oldPodUid, oldClaimUids);
  }

  public boolean standsIn() {
    return type == Type.SPARE;
  }

  /** Whether its pod and claims are the operator's to make and delete. */
  public boolean runsHere() {
    return type != Type.EXTERNAL;
  }

  /** Whether the operator keeps a pod for it. */
  public boolean needsPod() {
    return runsHere() && mayStart();
  }

  public boolean mayStart() {
    return phase != Phase.ADDING && phase != Phase.RETIRED;
  }

  public boolean votes() {
    return phase == Phase.FOUNDING || phase == Phase.VOTING;
  }

  public boolean joins() {
    return phase == Phase.ADDING || phase == Phase.JOINING || phase == Phase.JOINED;
  }

  /** Whether its member may start only with the data that it had. */
  public boolean requiresData() {
    return phase == Phase.JOINED || phase == Phase.VOTING || phase == Phase.LEAVING;
  }
}
