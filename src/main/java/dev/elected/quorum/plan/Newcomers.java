package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Brings in the new members of a {@link Migration}, one at a time and with no vote, and keeps them
 * as the spec says. {@link CutOver} gives them their votes.
 */
final class Newcomers {
  /** Long enough for a server to start and find a leader, and shorter than a join may take. */
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(40);

  private Newcomers() {}

  private static List<MemberId> wanted(PlanContext now) {
    return now.migration().newMembers(now.desired().members());
  }

  static List<MemberId> withoutVote(PlanContext now) {
    List<MemberId> voting = now.ledger().ids(MemberState::votes);
    return wanted(now).stream().filter(id -> !voting.contains(id)).toList();
  }

  /** An engine that has to be told of its learners takes one at a time. */
  private static Optional<MemberId> nextToJoin(PlanContext now) {
    boolean full =
        now.announcesJoiners()
            && !now.ledger().ids(state -> state.runsHere() && !state.votes()).isEmpty();
    return wanted(now).stream()
        .filter(id -> !full && now.ledger().stateOf(id).isEmpty())
        .findFirst();
  }

  /** Whether as many follow, on the wanted revision, as the engine allows. */
  static boolean allFollow(PlanContext now, QuorumCheck check) {
    return nextToJoin(now).isEmpty()
        && now.ledger().members().stream()
            .filter(MemberState::runsHere)
            .allMatch(
                state ->
                    state.phase() == Phase.JOINED
                        && whyRemove(now, state).isEmpty()
                        && check.quorum().isFollowedBy(now.member(state))
                        && now.member(state).runs(now.desired().revision()));
  }

  static boolean noneIsJoiningOrLeaving(PlanContext now) {
    return now.ledger()
        .ids(
            state ->
                state.phase() == Phase.JOINING
                    || (state.runsHere() && state.phase() == Phase.LEAVING))
        .isEmpty();
  }

  static Optional<Step> join(PlanContext now, QuorumCheck check) {
    Optional<MemberState> underWay =
        now.ledger().members().stream()
            .filter(state -> state.joins() && state.phase() != Phase.JOINED)
            .findFirst();
    if (underWay.isPresent()) {
      return cutOff(now, underWay.get())
          .or(() -> Optional.of(Joins.next(now, check, underWay.get())));
    }
    // A joiner is given the list of members, which must not change before it has got in.
    boolean blocked =
        now.seen().source().objection().isPresent()
            || (now.announcesJoiners() && CutOver.oldMemberIsDue(now, check));
    return nextToJoin(now)
        .filter(unused -> !blocked)
        .map(id -> add(now, check, id))
        .or(() -> awaitReturn(now));
  }

  /** Where nobody is told of a joiner, it can start though a voter is down. */
  private static Step add(PlanContext now, QuorumCheck check, MemberId id) {
    MemberState adding = MemberState.of(id, Phase.ADDING);
    boolean logDisk = now.desired().logDisk();
    Ledger next =
        now.ledger()
            .with(now.announcesJoiners() ? adding : adding.joining(now.seen().member(id)))
            .with(now.ledger().logDisks().with(id, logDisk).withTemplate(logDisk));
    return check
        .toAdd()
        .filter(unused -> now.announcesJoiners())
        .orElse(
            Step.of(Reason.ADDING_MEMBER, "Adding member %s without a vote.", id).recording(next));
  }

  /** Time spent on copying the data does not count as time down. */
  private static Optional<Step> cutOff(PlanContext now, MemberState state) {
    ObservedMember member = now.member(state);
    boolean inVain =
        member.runningFor().isPresent()
            && member.fault().isEmpty()
            && (now.seen().failures().failedJoins() > 0
                || (member.downFor().compareTo(FIRST_CONTACT) > 0
                    && Rollout.lasted(member.runningFor(), FIRST_CONTACT)));
    return Optional.of(
            Step.waitFor(
                Reason.SOURCE_UNREACHABLE,
                "Member %s runs, and does not get the old cluster's data. Let the old and new pods reach each other on the ports %s, and see its log for a login or a certificate that the old members refuse.",
                state.id(),
                now.migration().peerPorts()))
        .filter(unused -> inVain && !member.serves() && !member.hasPod(state.oldPodUid()));
  }

  private static Optional<Step> awaitReturn(PlanContext now) {
    return now.seen().membersWhere(state -> state.phase() == Phase.JOINED).stream()
        .filter(member -> !member.serves() || member.terminating())
        .findFirst()
        .map(
            member ->
                Rollout.cannotStart(member)
                    .orElse(
                        Step.waitFor(
                            Reason.CATCHING_UP, "Waiting for member %s to follow.", member.id())));
  }

  static Optional<Step> remove(PlanContext now, QuorumCheck check) {
    return now.firstThatMoves(
        now.ledger().members().stream()
            .filter(state -> state.runsHere() && (state.votes() || state.joins()))
            .flatMap(
                state ->
                    whyRemove(now, state)
                        .map(cause -> Removals.leave(now, check, state, cause))
                        .stream())
            .toList());
  }

  /** A voter that stays down would leave the votes evenly split between the two sides. */
  private static Optional<String> whyRemove(PlanContext now, MemberState state) {
    ObservedMember member = now.member(state);
    if (now.seen().lostDisk(state) || member.disk().deleted()) {
      return Optional.of("its disk is lost");
    }
    if (Removals.joinHasFailed(now, state, member)) {
      return Optional.of("it does not get in, so it starts over on a clean disk");
    }
    if (state.requiresData()
        && now.migration().isCommitted()
        && member.downFor().compareTo(Moves.OUTAGE) >= 0
        && !Rollout.runsUnprovenRevision(now, member)) {
      return Optional.of("it is down, and the cut-over needs it");
    }
    // One that has joined may be given its vote at any moment.
    if (state.requiresData() && now.migration().isCommitted()) {
      return Optional.empty();
    }
    return wanted(now).contains(state.id())
        ? member.disk().misfit()
        : Optional.of("spec.replicas is " + now.desired().size());
  }

  /** Before the cut-over no quorum rests on them, so a revision needs no trial. */
  static Optional<Step> followRevision(PlanContext now) {
    String wanted = now.desired().revision();
    return now.migration().isCommitted() || now.ledger().goodRevision().equals(wanted)
        ? Optional.empty()
        : Optional.of(
            Step.of(Reason.RESTARTING_MEMBER, "New pods now get revision %s.", wanted)
                .recording(now.ledger().withGoodRevision(wanted)));
  }

  /** From the cut-over on, an edit reaches only those that do not serve, until it is complete. */
  static Optional<Step> restart(PlanContext now) {
    if (now.migration().isCommitted()) {
      return GoodRevision.rescue(now).or(() -> UnhealthyRestarts.begin(now));
    }
    return Rollout.restartable(now)
        .filter(member -> !member.runs(now.desired().revision()))
        .findFirst()
        .map(
            member ->
                Step.of(
                        Reason.RESTARTING_MEMBER,
                        "Restarting member %s, which has no vote, for revision %s.",
                        member.id(),
                        now.desired().revision())
                    .doing(
                        new Action.DeletePod(member.id(), member.podUid(), Action.Manner.DELETE)));
  }
}
