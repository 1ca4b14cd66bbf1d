package dev.elected.quorum;

import dev.elected.api.Reason;
import dev.elected.quorum.Seat.Phase;
import java.util.Comparator;
import java.util.Optional;

/** Moves seats on when what they waited for has been seen. It decides nothing new. */
final class Seating {
  private Seating() {}

  /** A founder that has served holds data, so it must never start blank again. */
  static Optional<Step> sealFounders(Situation now) {
    Ledger next = now.ledger();
    for (Seat seat : next.seats()) {
      Member member = now.member(seat);
      if (seat.phase() == Phase.FOUNDING && (member.serves() || member.podReady())) {
        next = next.with(seat.in(Phase.VOTING));
      }
    }
    return next.equals(now.ledger())
        ? Optional.empty()
        : Optional.of(Step.of(Reason.FOUNDING, "The founding members serve.").recording(next));
  }

  static Optional<Step> followConfiguration(Situation now, Gate gate) {
    if (!gate.configIsCommitted()) {
      return Optional.empty();
    }
    return now.ledger().seats().stream()
        .flatMap(seat -> advance(now, seat, gate).stream())
        .findFirst()
        .or(() -> unseatedPeer(now, gate.quorum().membership()))
        .or(() -> unseatedDisk(now));
  }

  private static Optional<Step> advance(Situation now, Seat seat, Gate gate) {
    Quorum quorum = gate.quorum();
    Membership held = quorum.membership();
    Member member = now.member(seat);
    boolean listed = held.holds(seat.id());
    boolean announced = now.traits().joining() == Traits.Joining.ANNOUNCED;
    Optional<Step> removed = listed ? Optional.empty() : Optional.of(retire(now, member));
    return switch (seat.phase()) {
      case FOUNDING, VOTING, LEAVING -> removed;
      case ADDING ->
          when(
              listed || (!announced && gate.toAdd().isEmpty()),
              now,
              Seat.joining(member),
              Reason.ADDING_MEMBER,
              "Starting member %s without a vote.");
      case JOINING ->
          removed
              .filter(unused -> announced)
              .or(
                  () ->
                      when(
                          quorum.isFollowedBy(member),
                          now,
                          seat.in(Phase.JOINED),
                          Reason.ADDING_MEMBER,
                          "Member %s has joined."));
      case JOINED ->
          removed
              .filter(unused -> announced)
              .or(
                  () ->
                      when(
                          held.isVoter(seat.id()),
                          now,
                          seat.in(Phase.VOTING),
                          Reason.PROMOTING_MEMBER,
                          "Member %s votes."));
      case RETIRED ->
          when(
              listed,
              now,
              seat.in(Phase.LEAVING),
              Reason.REMOVING_MEMBER,
              "Member %s is in the configuration again.");
    };
  }

  private static Step retire(Situation now, Member member) {
    Ledger next = now.ledger().with(Seat.retired(member));
    // A joiner that has not got in yet was given a list of peers that is now wrong.
    for (Member joiner : now.seen().seated(seat -> seat.phase() == Phase.JOINING)) {
      if (!joiner.id().equals(member.id())) {
        next = next.with(Seat.joining(joiner));
      }
    }
    return Step.of(Reason.REMOVING_MEMBER, "Member %s has left the configuration.", member.id())
        .recording(next);
  }

  /** A call that timed out can still take effect after its seat was given up. */
  private static Optional<Step> unseatedPeer(Situation now, Membership held) {
    return held.peers().keySet().stream()
        .filter(id -> now.ledger().seat(id).isEmpty())
        .min(Comparator.naturalOrder())
        .flatMap(
            id ->
                when(
                    true,
                    now,
                    Seat.of(id, Phase.LEAVING),
                    Reason.REMOVING_MEMBER,
                    "Member %s is in the configuration unasked."));
  }

  /**
   * The StatefulSet makes a claim for every ordinal in its range, seated or not. Such a claim is
   * blank and can stay while it is in range; any other claim without a seat goes.
   */
  private static Optional<Step> unseatedDisk(Situation now) {
    int inRange = Math.max(Layout.pods(now.ledger()), now.wanted().size());
    return now.seen().members().values().stream()
        .filter(member -> !member.disk().claimUids().isEmpty())
        .filter(member -> now.ledger().seat(member.id()).isEmpty())
        .filter(
            member ->
                member.disk().used() || member.disk().deleted() || member.id().value() > inRange)
        .min(Comparator.comparing(Member::id))
        .flatMap(
            member ->
                when(
                    true,
                    now,
                    Seat.retired(member),
                    Reason.DISCARDING_DISK,
                    "The disk of member %s has no member."));
  }

  private static Optional<Step> when(
      boolean due, Situation now, Seat next, Reason reason, String message) {
    return due
        ? Optional.of(Step.of(reason, message, next.id()).recording(now.ledger().with(next)))
        : Optional.empty();
  }
}
