package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.util.Comparator;
import java.util.Optional;

/** Moves leadership on purpose: before a leader stops, on request, and to the preferred member. */
final class LeaderTransfer {
  private LeaderTransfer() {}

  /** What must happen before this member can stop, if it leads. */
  static Optional<Step> before(PlanContext now, QuorumCheck check, MemberId target) {
    return now.safety().leadershipHasMoved(target, check.quorum(), now.capabilities())
        ? Optional.empty()
        : successor(now, check).map(successor -> handOver(check, successor));
  }

  static Optional<Step> fromStoppingLeader(PlanContext now, QuorumCheck check) {
    MemberId leader = check.quorum().leader();
    return now.seen().member(leader).terminating() ? before(now, check, leader) : Optional.empty();
  }

  static Optional<Step> onRequest(PlanContext now, QuorumCheck check) {
    return now.ledger().switchover().map(request -> switchOver(now, check, request));
  }

  /** A request that cannot be met now is dropped, so that it does not fire hours later. */
  private static Step switchOver(PlanContext now, QuorumCheck check, Ledger.Switchover request) {
    Quorum quorum = check.quorum();
    Ledger closed = now.ledger().withSwitchover(Optional.empty());
    if (request.successor().map(quorum.leader()::equals).orElse(quorum.term() > request.term())) {
      return Step.of(Reason.MOVING_LEADERSHIP, "The switchover is done.").recording(closed);
    }
    Step dropped =
        Step.of(
                Reason.MOVING_LEADERSHIP,
                "The switchover is dropped: the other members cannot take over now.")
            .recording(closed);
    if (now.capabilities().handsOver()) {
      return request
          .successor()
          .or(() -> successor(now, check))
          .filter(successor -> mayTakeOver(now, check, successor))
          .map(successor -> handOver(check, successor))
          .orElse(dropped);
    }
    if (now.ledger().restartOf(quorum.leader()).isPresent()) {
      return Step.waitFor(
          Reason.MOVING_LEADERSHIP, "The leader, member %s, is restarting.", quorum.leader());
    }
    ObservedMember leader = now.seen().member(quorum.leader());
    return now.idle()
            && check.voters().size() > 2
            && check.toRestart(leader.id()).isEmpty()
            && Rollout.mayStop(leader)
        ? Rollout.restart(now, leader, "so that another member leads")
        : dropped;
  }

  static Optional<Step> toPreferred(PlanContext now, QuorumCheck check) {
    return now.desired()
        .preferredLeader()
        .filter(
            preferred ->
                now.capabilities().handsOver() && !preferred.equals(check.quorum().leader()))
        .filter(preferred -> now.idle() && check.agrees(preferred) && stays(now, preferred))
        .filter(preferred -> now.seen().member(preferred).runs(now.desired().revision()))
        .map(preferred -> handOver(check, preferred));
  }

  /** The voter that is least likely to have to hand over in its turn. */
  private static Optional<MemberId> successor(PlanContext now, QuorumCheck check) {
    return check.voters().stream()
        .filter(id -> mayTakeOver(now, check, id) && !id.equals(check.quorum().leader()))
        .filter(
            id ->
                now.ledger()
                    .stateOf(id)
                    .filter(state -> state.phase() != MemberState.Phase.LEAVING)
                    .isPresent())
        .min(
            Comparator.comparing((MemberId id) -> !stays(now, id))
                .thenComparing(id -> !now.desired().includes(id))
                .thenComparing(id -> !now.seen().member(id).runs(now.desired().revision()))
                .thenComparing(id -> !now.desired().preferredLeader().equals(Optional.of(id)))
                .thenComparing(Comparator.naturalOrder()));
  }

  /** With nobody to take over, a leader stops all the same, which costs one election. */
  private static boolean mayTakeOver(PlanContext now, QuorumCheck check, MemberId id) {
    return check.agrees(id)
        && !now.seen().failures().keepsFailing(new Action.HandOver(id, check.quorum()));
  }

  private static boolean stays(PlanContext now, MemberId id) {
    return now.desired().includes(id)
        && !now.seen().member(id).disk().deleted()
        && now.seen().member(id).disk().misfit().isEmpty()
        && now.ledger().stateOf(id).filter(state -> !state.markedForReplacement()).isPresent();
  }

  private static Step handOver(QuorumCheck check, MemberId successor) {
    return Step.of(
            Reason.MOVING_LEADERSHIP,
            "Moving leadership from member %s to member %s.",
            check.quorum().leader(),
            successor)
        .doing(new Action.HandOver(successor, check.quorum()));
  }
}
