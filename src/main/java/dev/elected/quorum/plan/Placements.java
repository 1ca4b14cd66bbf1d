package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.Placement;
import dev.elected.quorum.member.PodState;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says which {@link Placement} is due. The StatefulSet has one template for all of its pods, so
 * that has a placement only from just before the one pod is made until just after.
 */
final class Placements {
  private Placements() {}

  static Optional<Placement> due(PlanContext now) {
    Ledger ledger = now.ledger();
    if (ledger.rebootstrap().isPresent() || ledger.hibernated()) {
      return Optional.empty();
    }
    return newcomer(now)
        .filter(id -> awaitsPod(now, id))
        .filter(
            id ->
                now.seen().expected().stream()
                    .noneMatch(other -> !other.id().equals(id) && needsTemplate(now, other)))
        .map(id -> of(now, id));
  }

  /** The next member to get new disks, unless it is one that may go anywhere. */
  static Optional<MemberId> newcomer(PlanContext now) {
    Ledger ledger = now.ledger();
    Optional<MemberId> joiner = ledger.ids(MemberState::joins).stream().findFirst();
    return joiner
        .or(() -> now.missing().stream().findFirst())
        .filter(
            id ->
                ledger.spare().filter(spare -> spare.votes() || spare.joins()).isPresent()
                    || ledger.destinationOf(id).isPresent()
                    || (ledger.logDisks().includes(id) && !ledger.logDisks().inTemplate()));
  }

  private static boolean awaitsPod(PlanContext now, MemberId id) {
    ObservedMember member = now.seen().member(id);
    return now.ledger()
        .stateOf(id)
        .map(
            state ->
                (!state.mayStart() && !member.overdue())
                    || (state.phase() == Phase.JOINING
                        && (member.pod().isEmpty()
                            || member.terminating()
                            || lacksItsLog(now, member)
                            || member.hasPod(state.oldPodUid()))))
        .orElse(true);
  }

  /** Its pod is about to be made, and a member that has data comes first. */
  private static boolean needsTemplate(PlanContext now, ObservedMember member) {
    boolean leaves =
        now.ledger()
            .stateOf(member.id())
            .filter(state -> state.phase() == Phase.LEAVING)
            .isPresent();
    return !leaves
        && (member.pod().isEmpty()
            || (member.terminating() && !member.overdue())
            || isStranded(now, member));
  }

  private static Placement of(PlanContext now, MemberId id) {
    Optional<MemberId> spare = now.ledger().spare().map(MemberState::id);
    List<MemberId> waiting = MoveOrder.waiting(now).stream().map(MemberState::id).toList();
    if (spare.equals(Optional.of(id))) {
      return new Placement(id, nodeFor(now, id), waiting.stream().findFirst(), waiting);
    }
    Optional<MemberId> relieves =
        spare.flatMap(last -> Stream.concat(waiting.stream(), Stream.of(last)).findFirst());
    return new Placement(id, nodeFor(now, id), relieves, spare.stream().toList());
  }

  static Optional<String> nodeFor(PlanContext now, MemberId id) {
    boolean spare = now.ledger().stateOf(id).filter(MemberState::standsIn).isPresent();
    return (spare ? MoveOrder.next(now).map(MemberState::id) : Optional.of(id))
        .flatMap(now.ledger()::destinationOf);
  }

  /**
   * Whether its pod is, or may yet go, elsewhere than was asked for. That happens where it was made
   * while another member needed the template, so it counts only once that one is back.
   */
  static boolean isAstray(PlanContext now, ObservedMember member) {
    PodState.Location at = member.location();
    Optional<String> asked = nodeFor(now, member.id());
    boolean elsewhere =
        at.node().isEmpty()
            ? !at.pinnedTo().equals(asked)
            : asked.filter(node -> !node.equals(at.node())).isPresent();
    return member.pod().isPresent()
        && elsewhere
        && now.check().filter(check -> check.toAdd().isEmpty()).isPresent();
  }

  /** Gives the plain template back to a member whose pod was made from one with a placement. */
  static Optional<Step> rescue(PlanContext now) {
    return now.seen().expected().stream()
        .filter(member -> isStranded(now, member) && !member.terminating())
        .findFirst()
        .map(
            member ->
                Step.of(
                        Reason.RESTARTING_MEMBER,
                        "The pod of member %s was placed for a new disk, and is made again.",
                        member.id())
                    .doing(
                        new Action.DeletePod(member.id(), member.podUid(), Action.Manner.DELETE)));
  }

  /** Makes a joiner's pod again that was made from the plain template, once that can differ. */
  static Optional<Step> retry(PlanContext now) {
    return due(now)
        .map(placement -> now.seen().member(placement.member()))
        .filter(member -> lacksItsLog(now, member) && Rollout.mayStop(member))
        .map(
            member ->
                Step.of(
                        Reason.ADDING_MEMBER,
                        "The pod of member %s has no log volume, and is made again.",
                        member.id())
                    .doing(
                        new Action.DeletePod(member.id(), member.podUid(), Action.Manner.DELETE)));
  }

  private static boolean lacksItsLog(PlanContext now, ObservedMember member) {
    return now.ledger().ids(state -> state.phase() == Phase.JOINING).contains(member.id())
        && now.ledger().logDisks().includes(member.id())
        && !member.location().logVolume();
  }

  private static boolean isStranded(PlanContext now, ObservedMember member) {
    boolean hasData =
        now.ledger()
            .stateOf(member.id())
            .filter(MemberState::requiresData)
            .filter(state -> state.phase() != Phase.LEAVING || now.check().isEmpty())
            .isPresent();
    return member.location().node().isEmpty()
        && member
            .location()
            .placedFor()
            .filter(id -> hasData || !id.equals(member.id()))
            .isPresent();
  }
}
