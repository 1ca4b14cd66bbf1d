package dev.elected.quorum.plan;

import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Picks the member that a {@link Moves move} takes next.
 *
 * <p>Four voters on three nodes cannot survive the loss of the node that has two. That lasts a
 * moment, and the copy that follows may last hours. So one of those two is the one to leave.
 */
final class MoveOrder {
  private MoveOrder() {}

  /** The one for which the next pod is placed. */
  static Optional<MemberState> next(PlanContext now) {
    return waiting(now).stream().findFirst();
  }

  /** The one to leave, given where the pods have landed. */
  static Optional<MemberState> toLeave(PlanContext now) {
    List<MemberState> waiting = waiting(now);
    return waiting.stream()
        .filter(
            state ->
                now.seen().rebuildRank(state.id()) == now.seen().rebuildRank(waiting.get(0).id()))
        .filter(state -> destination(now, state).equals(destination(now, waiting.get(0))))
        .min(Comparator.comparing(state -> exposureWithout(now, state.id())));
  }

  /** Whether the voters are better spread without the spare than without any member that waits. */
  static boolean spareIsInTheWay(PlanContext now, MemberState spare) {
    return toLeave(now)
        .filter(state -> exposureWithout(now, state.id()) > exposureWithout(now, spare.id()))
        .isPresent();
  }

  static List<MemberState> waiting(PlanContext now) {
    Optional<MemberId> leader = now.check().map(check -> check.quorum().leader());
    return now.seen().votersToRebuild().stream()
        .filter(now.desired()::includes)
        .sorted(now.seen().rebuildOrder(leader))
        .flatMap(id -> now.ledger().stateOf(id).stream())
        .toList();
  }

  private static Optional<String> destination(PlanContext now, MemberState state) {
    return now.ledger().destinationOf(state.id());
  }

  /** 0 if the other voters would survive the loss of any node or zone; a node weighs more. */
  private static int exposureWithout(PlanContext now, MemberId leaving) {
    List<PodState.Location> others =
        now.seen().voters().stream()
            .filter(voter -> !voter.id().equals(leaving))
            .map(ObservedMember::location)
            .toList();
    return (isCrowded(others, PodState.Location::node) ? 2 : 0)
        + (isCrowded(others, PodState.Location::zone) ? 1 : 0);
  }

  private static boolean isCrowded(
      List<PodState.Location> voters, Function<PodState.Location, String> place) {
    List<String> places = voters.stream().map(place).toList();
    return places.stream()
        .filter(known -> !known.isEmpty())
        .anyMatch(
            lost ->
                places.size() - Collections.frequency(places, lost)
                    < Membership.majorityOf(places.size()));
  }
}
