package dev.elected.quorum;

import dev.elected.api.Reason;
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

  /**
   * For the first try at a join. It doubles with each, for a copy that the engine does not show.
   */
  private static final Duration FIRST_JOIN = Duration.ofMinutes(1);

  private static final int MOST_DOUBLINGS = 8;

  private Removals() {}

  /**
   * Removing a member that is down, damaged or stuck outside costs no vote that counts, so it does
   * not queue behind other changes.
   */
  static Optional<Step> beginForDownMember(Situation now, Gate gate) {
    return begin(
        now,
        gate,
        seat -> !now.member(seat).serves() || now.damaged(seat.id()) || joinIsStuck(now, seat));
  }

  /**
   * Disks that are about to go come first, so that a shrink never leaves the data on those alone.
   */
  static Optional<Step> beginForServingMember(Situation now, Gate gate) {
    Predicate<Seat> serves = seat -> now.member(seat).serves();
    if (now.seen().integrity().is(Integrity.State.DISPUTED)) {
      // Nobody joins until a person has picked the disks to give up.
      return begin(now, gate, serves.and(seat -> seat.condemned() || now.idle()))
          .filter(unused -> now.ledger().restart().isEmpty());
    }
    if (!now.idle() || !now.missing().isEmpty()) {
      return Optional.empty();
    }
    if (!now.safety().mayChooseAmongDisks(now.seen().integrity())) {
      // The disk that is to go may be the one that outvotes a damaged member.
      return begin(now, gate, serves.and(Seat::joins));
    }
    return begin(now, gate, serves.and(seat -> now.member(seat).disk().deleted()))
        .or(() -> begin(now, gate, serves.and(Seat::condemned)))
        .or(() -> begin(now, gate, serves));
  }

  private static Optional<Step> begin(Situation now, Gate gate, Predicate<Seat> which) {
    return now.firstThatMoves(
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
    if (seat.votes() && !now.safety().mayChooseAmongDisks(now.seen().integrity())) {
      return Optional.empty();
    }
    if (now.damaged(seat.id())) {
      return Optional.of("its data differs from that of the majority");
    }
    if (!now.wanted().includes(seat.id()) && !joinIsUnderWay(now, seat, member)) {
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
    return overdue && seat.sealed() && !member.serves() && !Rollout.isOnTrial(now, member)
        ? Optional.of("it was down for longer than spec.replaceAfterSeconds")
        : Optional.empty();
  }

  /**
   * A joiner's disk is not sealed, so one that was lost halfway shows only in its failure to join.
   * So does an etcd joiner that took an old ID from a voter that was still replaying its log.
   */
  private static boolean joinHasFailed(Situation now, Seat seat, Member member) {
    Duration patience =
        FIRST_JOIN.multipliedBy(
            1L << Math.min(now.seen().setbacks().failedJoins(), MOST_DOUBLINGS));
    boolean crashes =
        member.fault().isPresent()
            && member.pod().filter(pod -> !pod.fails(PodState.Kind.NOT_RUN)).isPresent();
    return seat.phase() == Phase.JOINING
        && (crashes
            ? member.downFor().compareTo(FIRST_JOIN) > 0
            : member.downFor().compareTo(patience) > 0
                && Rollout.lasted(member.pod().flatMap(PodState::runningFor), patience));
  }

  private static boolean joinIsStuck(Situation now, Seat seat) {
    return seat.joins()
        && (now.seen().setbacks().resizeIsStuck()
            || now.gate()
                .filter(
                    gate ->
                        now.seen()
                            .setbacks()
                            .keepsFailing(new Action.Promote(seat.id(), gate.quorum())))
                .isPresent());
  }

  // Its vote may be granted at any moment, and a second voter that is then stopped ends the quorum.
  private static boolean joinIsUnderWay(Situation now, Seat seat, Member member) {
    return seat.joins()
        && !joinIsStuck(now, seat)
        && !member.podRefused()
        && seat.mayStart()
        && member.fault().isEmpty()
        && member.downFor().compareTo(JOINER_PATIENCE) < 0;
  }

  static Optional<Step> finish(Situation now, Gate gate) {
    return now.firstThatMoves(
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
