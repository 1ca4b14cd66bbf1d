package dev.elected.quorum;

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
interface Safety {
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
  default boolean staysUp(Member member, Ledger ledger) {
    return !member.terminating()
        && ledger.defragmenting().filter(member.id()::equals).isEmpty()
        && ledger.restart().filter(restart -> member.hasPod(restart.oldPodUid())).isEmpty();
  }

  /** A pod's address can pass to another pod before its status says so; the engine's ID tells. */
  default boolean followsLeader(Member member, Quorum quorum) {
    Report report = member.report().orElseThrow();
    String leader = quorum.report().engineId();
    return quorum.membership().peers().entrySet().stream()
            .allMatch(
                peer ->
                    peer.getKey().equals(member.id())
                        == peer.getValue().engineId().equals(report.engineId()))
        && (report.role() == Role.LEADER) == member.id().equals(quorum.leader())
        && report.leader().orElse(leader).equals(leader);
  }

  default boolean sharesTerm(Member member, Quorum quorum) {
    return member.report().orElseThrow().term().orElse(quorum.term()) == quorum.term();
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

  default boolean caughtUp(Member member, Quorum quorum) {
    long head = quorum.report().position().orElse(0);
    return member.report().orElseThrow().position().orElse(head) >= head - TOLERATED_LAG;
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
  default boolean readyPodsSurviveRestart(MemberId target, Observation seen, Traits traits) {
    return Stream.of(seen.seated(Seat::votes), seen.seated(traits::mayVote))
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

  default boolean noOtherChangeInFlight(Ledger ledger) {
    return ledger.seats().stream()
        .noneMatch(seat -> seat.joins() || seat.phase() == Seat.Phase.LEAVING);
  }

  default boolean noRestartInFlight(Ledger ledger) {
    return ledger.restart().isEmpty();
  }

  default boolean leadershipHasMoved(MemberId target, Quorum quorum, Traits traits) {
    return !traits.handsOver() || !quorum.leader().equals(target);
  }

  default boolean oldPodIsGone(Seat seat, Member member) {
    return !member.hasPod(seat.oldPodUid()) && member.report().isEmpty();
  }

  default boolean mayForgetOldPod(Traits traits) {
    return traits.fencesRemoved();
  }

  default boolean oldDiskIsGone(Seat seat, Member member) {
    return Collections.disjoint(seat.oldClaimUids(), member.disk().claimUids());
  }

  default boolean enoughDisksRemain(int voters, int lost) {
    return voters - lost >= Membership.majorityOf(voters);
  }

  /** A pod that is recreated gets the good revision, so that must be on the level too. */
  default boolean everyPodIsOnLevel(Observation seen, Wanted wanted) {
    return wanted.tls().level() == seen.ledger().wiring().level()
        && seen.ledger().goodRevision().equals(wanted.revision())
        && seen.seated(Seat::mayStart).stream().allMatch(member -> member.runs(wanted.revision()));
  }

  default boolean everyServerHasStopped(Observation seen) {
    return seen.members().values().stream().allMatch(member -> member.pod().isEmpty());
  }

  default boolean holdsNewestData(MemberId member, Map<MemberId, Errand> surveys) {
    return surveys.values().stream()
        .noneMatch(other -> other.isNewerThan(Objects.requireNonNull(surveys.get(member))));
  }

  /** The members that a recovery left behind would form a second cluster. */
  default boolean belongsToThisIncarnation(Seat retired) {
    return !retired.condemned();
  }

  private static int others(MemberId target, Collection<MemberId> members) {
    return members.size() - (members.contains(target) ? 1 : 0);
  }
}
