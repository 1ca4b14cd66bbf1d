package dev.elected.quorum;

import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.Role;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Every check that stands between a plan and harm, each on its own. The simulation leaves out each
 * in turn, and must then find a broken rule.
 */
public interface Safety {
  Safety ALL = new Safety() {};

  /** Members are asked in parallel, not at one instant, so some lag shows under any load. */
  long TOLERATED_LAG = 5000;

  default boolean majorityBacksLeader(Quorum claim, Observation seen) {
    Membership held = claim.membership();
    long backers =
        held.voters().stream().filter(voter -> claim.isFollowedBy(seen.member(voter))).count();
    return backers >= claim.majority();
  }

  /**
   * A pod that is terminating, or whose restart or pause is recorded, may be gone at any moment.
   */
  default boolean staysUp(ObservedMember member, Ledger ledger) {
    return !member.terminating()
        && ledger.defragmenting().filter(member.id()::equals).isEmpty()
        && ledger.restart().filter(restart -> member.hasPod(restart.oldPodUid())).isEmpty();
  }

  /** A pod's address can pass to another pod before its status says so; the engine's ID tells. */
  default boolean followsLeader(ObservedMember member, Quorum quorum) {
    MemberStatus status = member.status().orElseThrow();
    String leader = quorum.status().engineId();
    return quorum.membership().peers().entrySet().stream()
            .allMatch(
                peer ->
                    peer.getKey().equals(member.id())
                        == peer.getValue().engineId().equals(status.engineId()))
        && (status.role() == Role.LEADER) == member.id().equals(quorum.leader())
        && status.leader().orElse(leader).equals(leader);
  }

  default boolean sharesTerm(ObservedMember member, Quorum quorum) {
    return member.status().orElseThrow().term().orElse(quorum.term()) == quorum.term();
  }

  default boolean noChangePending(Membership held) {
    return !held.pending();
  }

  default boolean sharesConfigVersion(Membership held, Quorum quorum) {
    return held.version().equals(quorum.membership().version());
  }

  default boolean sharesPeers(Membership held, Quorum quorum) {
    return held.peers().equals(quorum.membership().peers());
  }

  default boolean caughtUp(ObservedMember member, Quorum quorum) {
    long head = quorum.status().position().orElse(0);
    return member.status().orElseThrow().position().orElse(head) >= head - TOLERATED_LAG;
  }

  default boolean dataIsSound(MemberId member, Integrity integrity) {
    return !integrity.damaged().contains(member);
  }

  /** Where the voters' data differs and no majority agrees, any disk may be the right one. */
  default boolean mayChooseAmongDisks(Integrity integrity) {
    return integrity.objection().isEmpty();
  }

  default boolean everyVoterAgrees(List<MemberId> voters, Set<MemberId> agreeing) {
    return agreeing.containsAll(voters);
  }

  default boolean quorumSurvivesRestart(
      MemberId target, List<MemberId> voters, Set<MemberId> agreeing) {
    return others(target, agreeing) >= Membership.majorityOf(voters.size());
  }

  /** With no quorum in sight, the readiness probes are all the evidence there is of one. */
  default boolean readyPodsSurviveRestart(
      MemberId target, Observation seen, Capabilities capabilities) {
    return Stream.of(
            seen.voters(),
            seen.membersWhere(state -> capabilities.mayVote(state) && !seen.hasLeft(state)))
        .allMatch(
            voters ->
                voters.size() <= 2
                    || voters.stream()
                            .filter(voter -> !voter.id().equals(target) && !voter.terminating())
                            .filter(voter -> voter.serves() || voter.unobservable())
                            .count()
                        >= Membership.majorityOf(voters.size()));
  }

  default boolean quorumSurvivesRemoval(
      MemberId target, List<MemberId> voters, Set<MemberId> agreeing) {
    return agreeing.size() >= Membership.majorityOf(voters.size())
        && others(target, agreeing) >= Membership.majorityOf(others(target, voters));
  }

  /** Only then is the leader's configuration sure to last, so that a disk may be deleted on it. */
  default boolean majorityHoldsConfig(Quorum quorum, Set<MemberId> holders) {
    return holders.size() >= quorum.majority();
  }

  /** A member that serves is given up only for one that is as ready to. */
  default boolean enoughVotersStayReady(MemberId target, Set<MemberId> ready, int wanted) {
    return others(target, ready) >= wanted;
  }

  default boolean noOtherChangeInFlight(Ledger ledger) {
    return ledger.members().stream()
        .noneMatch(state -> state.joins() || state.phase() == MemberState.Phase.LEAVING);
  }

  default boolean noRestartInFlight(Ledger ledger) {
    return ledger.restart().isEmpty();
  }

  default boolean leadershipHasMoved(MemberId target, Quorum quorum, Capabilities capabilities) {
    return !capabilities.handsOver() || !quorum.leader().equals(target);
  }

  default boolean oldPodIsGone(MemberState state, ObservedMember member) {
    return !member.hasPod(state.oldPodUid()) && member.status().isEmpty();
  }

  default boolean mayForgetOldPod(Capabilities capabilities) {
    return capabilities.fencesRemoved();
  }

  default boolean oldDiskIsGone(MemberState state, ObservedMember member) {
    return Collections.disjoint(state.oldClaimUids(), member.disk().claimUids());
  }

  default boolean enoughDisksRemain(int voters, int lost) {
    return voters - lost >= Membership.majorityOf(voters);
  }

  /** A pod that is recreated gets the good revision, so that must be on the level too. */
  default boolean everyPodIsOnLevel(Observation seen, DesiredState desired) {
    return desired.tls().level() == seen.ledger().tlsPhase().level()
        && seen.ledger().goodRevision().equals(desired.revision())
        && seen.expected().stream().allMatch(member -> member.runs(desired.revision()));
  }

  default boolean everyServerHasStopped(Observation seen) {
    return seen.members().values().stream()
        .allMatch(member -> member.pod().isEmpty() || seen.source().held().contains(member.id()));
  }

  default boolean holdsNewestData(MemberId member, Map<MemberId, DiskTask> surveys) {
    return surveys.values().stream()
        .noneMatch(other -> other.isNewerThan(Objects.requireNonNull(surveys.get(member))));
  }

  /** The members that a recovery left behind would form a second cluster. */
  default boolean belongsToThisIncarnation(MemberState retired) {
    return !retired.markedForReplacement();
  }

  private static int others(MemberId target, Collection<MemberId> members) {
    return members.size() - (members.contains(target) ? 1 : 0);
  }
}
