package dev.elected.quorum;

import dev.elected.api.Reason;
import java.util.Comparator;
import java.util.Optional;

/** Moves leadership on purpose: before a leader stops, on request, and to the preferred member. */
final class Succession {
  private Succession() {}

  /** What must happen before this member can stop, if it leads. */
  static Optional<Step> before(Situation now, Gate gate, MemberId target) {
    return now.safety().leadershipHasMoved(target, gate.quorum(), now.traits())
        ? Optional.empty()
        : successor(now, gate).map(successor -> handOver(gate, successor));
  }

  static Optional<Step> fromStoppingLeader(Situation now, Gate gate) {
    MemberId leader = gate.quorum().leader();
    return now.seen().member(leader).terminating() ? before(now, gate, leader) : Optional.empty();
  }

  static Optional<Step> onRequest(Situation now, Gate gate) {
    return now.ledger().switchover().map(request -> switchOver(now, gate, request));
  }

  /** A request that cannot be met now is dropped, so that it does not fire hours later. */
  private static Step switchOver(Situation now, Gate gate, Ledger.Switchover request) {
    Quorum quorum = gate.quorum();
    Ledger closed = now.ledger().withSwitchover(Optional.empty());
    if (request.successor().map(quorum.leader()::equals).orElse(quorum.term() > request.term())) {
      return Step.of(Reason.MOVING_LEADERSHIP, "The switchover is done.").recording(closed);
    }
    Step dropped =
        Step.of(
                Reason.MOVING_LEADERSHIP,
                "The switchover is dropped: the other members cannot take over now.")
            .recording(closed);
    if (now.traits().handsOver()) {
      return request
          .successor()
          .or(() -> successor(now, gate))
          .filter(successor -> mayTakeOver(now, gate, successor))
          .map(successor -> handOver(gate, successor))
          .orElse(dropped);
    }
    if (now.ledger()
        .restart()
        .filter(restart -> restart.member().equals(quorum.leader()))
        .isPresent()) {
      return Step.waitFor(
          Reason.MOVING_LEADERSHIP, "The leader, member %s, is restarting.", quorum.leader());
    }
    Member leader = now.seen().member(quorum.leader());
    return now.idle()
            && gate.voters().size() > 2
            && gate.toRestart(leader.id()).isEmpty()
            && Rollout.mayStop(leader)
        ? Rollout.restart(now, leader, "so that another member leads")
        : dropped;
  }

  static Optional<Step> toPreferred(Situation now, Gate gate) {
    return now.wanted()
        .preferredLeader()
        .filter(preferred -> now.traits().handsOver() && !preferred.equals(gate.quorum().leader()))
        .filter(preferred -> now.idle() && gate.agrees(preferred) && stays(now, preferred))
        .filter(preferred -> now.seen().member(preferred).runs(now.wanted().revision()))
        .map(preferred -> handOver(gate, preferred));
  }

  /** The voter that is least likely to have to hand over in its turn. */
  private static Optional<MemberId> successor(Situation now, Gate gate) {
    return gate.voters().stream()
        .filter(id -> mayTakeOver(now, gate, id) && !id.equals(gate.quorum().leader()))
        .filter(
            id ->
                now.ledger()
                    .seat(id)
                    .filter(seat -> seat.phase() != Seat.Phase.LEAVING)
                    .isPresent())
        .min(
            Comparator.comparing((MemberId id) -> !stays(now, id))
                .thenComparing(id -> !now.seen().member(id).runs(now.wanted().revision()))
                .thenComparing(id -> !now.wanted().preferredLeader().equals(Optional.of(id)))
                .thenComparing(Comparator.naturalOrder()));
  }

  /** With nobody to take over, a leader stops all the same, which costs one election. */
  private static boolean mayTakeOver(Situation now, Gate gate, MemberId id) {
    return gate.agrees(id)
        && !now.seen().setbacks().keepsFailing(new Action.HandOver(id, gate.quorum()));
  }

  private static boolean stays(Situation now, MemberId id) {
    return now.wanted().includes(id)
        && !now.seen().member(id).disk().deleted()
        && now.ledger().seat(id).filter(seat -> !seat.condemned()).isPresent();
  }

  private static Step handOver(Gate gate, MemberId successor) {
    return Step.of(
            Reason.MOVING_LEADERSHIP,
            "Moving leadership from member %s to member %s.",
            gate.quorum().leader(),
            successor)
        .doing(new Action.HandOver(successor, gate.quorum()));
  }
}
