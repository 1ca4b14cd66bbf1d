package dev.elected.quorum;

import dev.elected.quorum.Seat.Phase;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Removes members, to shrink or to replace them: leadership moves, the removal commits, and only
 * then the pod and the disk go.
 */
final class Removals {
  /** A joiner that is under way is let in before it is removed; one this late is given up. */
  private static final Duration JOINER_PATIENCE = Duration.ofSeconds(30);

  private static final Duration CRASHING_JOIN = Duration.ofMinutes(1);
  private static final Duration LONGEST_JOIN = Duration.ofMinutes(15);

  private Removals() {}

  /** Removing a member that is down costs no vote, so it does not queue behind other changes. */
  static Optional<Step> beginForDownMember(Situation now, Gate gate) {
    return begin(now, gate, seat -> !now.member(seat).serves());
  }

  /**
   * Disks that are about to go come first, so that a shrink never leaves the data on those alone.
   */
  static Optional<Step> beginForServingMember(Situation now, Gate gate) {
    if (!now.idle() || !now.missing().isEmpty()) {
      return Optional.empty();
    }
    Predicate<Seat> serves = seat -> now.member(seat).serves();
    return begin(now, gate, serves.and(seat -> now.member(seat).disk().deleted()))
        .or(() -> begin(now, gate, serves.and(Seat::condemned)))
        .or(() -> begin(now, gate, serves));
  }

  private static Optional<Step> begin(Situation now, Gate gate, Predicate<Seat> which) {
    return Planner.firstThatMoves(
        now.ledger().seats().stream()
            .filter(seat -> seat.votes() || seat.joins())
            .filter(which)
            .sorted(Comparator.comparing(Seat::id).reversed())
            .flatMap(seat -> cause(now, seat).map(cause -> leave(now, gate, seat, cause)).stream())
            .toList());
  }

  private static Step leave(Situation now, Gate gate, Seat seat, String cause) {
    return keepLastVoter(now, gate, seat)
        .filter(unused -> seat.condemned())
        .or(() -> gate.toRemove(seat.id()))
        .orElseGet(
            () ->
                Step.of(Reason.REMOVING_MEMBER, "Removing member %s: %s.", seat.id(), cause)
                    .recording(now.ledger().with(seat.in(Phase.LEAVING))));
  }

  private static Optional<String> cause(Situation now, Seat seat) {
    Member member = now.member(seat);
    if (now.seen().lostDisk(seat) || member.disk().deleted()) {
      return Optional.of(member.disk().deleted() ? "its claim was deleted" : "its disk is blank");
    }
    if (seat.condemned()) {
      return Optional.of("its replacement was asked for");
    }
    if (!now.wanted().includes(seat.id()) && !joinIsUnderWay(seat, member)) {
      return Optional.of("spec.replicas is " + now.wanted().size());
    }
    if (joinHasFailed(now, seat, member)) {
      return Optional.of("it does not get in, so it starts over on a clean disk");
    }
    boolean overdue =
        now.wanted()
            .replaceAfter()
            .filter(limit -> member.downFor().compareTo(limit) >= 0)
            .isPresent();
    return overdue && !member.serves() && !Rollout.isOnTrial(now, member)
        ? Optional.of("it was down for longer than spec.replaceAfterSeconds")
        : Optional.empty();
  }

  /**
   * A joiner's disk is not sealed, so one that was lost halfway shows only in its failure to join.
   */
  private static boolean joinHasFailed(Situation now, Seat seat, Member member) {
    Duration patience =
        member.fault().isPresent() || startedJustAfterAVoter(now, member)
            ? CRASHING_JOIN
            : LONGEST_JOIN;
    return seat.phase() == Phase.JOINING
        && member.pod().filter(pod -> !pod.fails(PodState.Kind.NOT_RUN)).isPresent()
        && member.downFor().compareTo(patience) > 0;
  }

  /**
   * A voter that replays its log hands out old member lists, and an etcd joiner keeps the ID that
   * it finds there. The next try starts too late to count as such, so a long copy is given up only
   * once.
   */
  private static boolean startedJustAfterAVoter(Situation now, Member joiner) {
    Optional<Duration> own = joiner.pod().flatMap(PodState::runningFor);
    return own.isPresent()
        && now.seen().seated(Seat::votes).stream()
            .flatMap(voter -> voter.pod().flatMap(PodState::runningFor).stream())
            .map(running -> running.minus(own.get()))
            .anyMatch(lead -> lead.toSeconds() >= -1 && lead.compareTo(CRASHING_JOIN) < 0);
  }

  // Its vote may be granted at any moment, and a second voter that is then stopped ends the quorum.
  private static boolean joinIsUnderWay(Seat seat, Member member) {
    return seat.joins()
        && seat.mayStart()
        && member.fault().isEmpty()
        && member.downFor().compareTo(JOINER_PATIENCE) < 0;
  }

  static Optional<Step> finish(Situation now, Gate gate) {
    return Planner.firstThatMoves(
        now.ledger().seats().stream()
            .filter(seat -> seat.phase() == Phase.LEAVING)
            .sorted(Comparator.comparing(seat -> gate.agrees(seat.id())))
            .map(
                seat ->
                    keepLastVoter(now, gate, seat)
                        .or(() -> gate.toRemove(seat.id()))
                        .orElseGet(() -> remove(now, gate, seat.id())))
            .toList());
  }

  /** The others can be lost after a member was chosen to go. */
  private static Optional<Step> keepLastVoter(Situation now, Gate gate, Seat seat) {
    return gate.voters().equals(List.of(seat.id()))
        ? Optional.of(
            Step.of(
                    Reason.REMOVING_MEMBER,
                    "Member %s now holds the only copy of the data, so it stays.",
                    seat.id())
                .recording(now.ledger().with(Seat.of(seat.id(), Phase.VOTING))))
        : Optional.empty();
  }

  private static Step remove(Situation now, Gate gate, MemberId id) {
    Step removing =
        Step.of(Reason.REMOVING_MEMBER, "Taking member %s out of the configuration.", id);
    if (!gate.quorum().membership().holds(id)) {
      return removing;
    }
    return Succession.before(now, gate, id)
        .orElseGet(() -> removing.doing(new Action.Remove(id, gate.quorum())));
  }
}
