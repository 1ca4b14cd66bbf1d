package dev.elected.quorum;

import dev.elected.api.Reason;
import java.util.Comparator;
import java.util.Optional;

/**
 * Chores of a running cluster. A member is paused while it is defragmented, so it counts as down.
 */
final class Upkeep {
  private Upkeep() {}

  /**
   * Keeps the ledger's chore true to the member. At work it is silent, and so counts as down
   * anyway.
   */
  static Optional<Step> follow(Situation now) {
    return now.ledger()
        .defragmenting()
        .filter(id -> !now.seen().member(id).needs(Need.DEFRAGMENTING))
        .map(
            id ->
                Step.of(Reason.DEFRAGMENTING, "Member %s has taken up its defragmentation.", id)
                    .recording(now.ledger().withDefragmenting(Optional.empty())));
  }

  static Optional<Step> finish(Situation now, Gate gate) {
    return now.ledger().defragmenting().map(id -> defragment(now, gate, id));
  }

  private static Step defragment(Situation now, Gate gate, MemberId id) {
    if (gate.toRestart(id).isPresent()) {
      return Step.of(Reason.DEFRAGMENTING, "The defragmentation of member %s is put off.", id)
          .recording(now.ledger().withDefragmenting(Optional.empty()));
    }
    return Succession.before(now, gate, id)
        .orElseGet(
            () ->
                Step.of(Reason.DEFRAGMENTING, "Defragmenting member %s.", id)
                    .doing(new Action.Defragment(id)));
  }

  static Optional<Step> begin(Situation now, Gate gate) {
    boolean free =
        (now.idle() && now.resized())
            || (now.seen().setbacks().resizeIsStuck()
                && now.ledger().restart().isEmpty()
                && now.ledger().defragmenting().isEmpty()
                && now.ledger().ids(seat -> seat.phase() == Seat.Phase.LEAVING).isEmpty());
    if (!free || gate.toAdd().isPresent()) {
      return Optional.empty();
    }
    return now.seen().seated(Seat::votes).stream()
        .filter(member -> member.needs(Need.DEFRAGMENTING))
        .map(Member::id)
        .min(Comparator.comparing(gate.quorum().leader()::equals))
        .map(
            id ->
                Step.of(Reason.DEFRAGMENTING, "Defragmenting member %s.", id)
                    .recording(now.ledger().withDefragmenting(Optional.of(id))));
  }

  /** A member that is down is not waited for: if it is still full, it raises the alarm again. */
  static Optional<Step> clearSpaceAlarm(Situation now, Gate gate) {
    return gate.quorum().report().needs().contains(Need.SPACE_ALARM)
            && now.seen().seated(Seat::mayStart).stream()
                .noneMatch(member -> member.needs(Need.MORE_SPACE))
        ? Optional.of(
            Step.of(Reason.CLEARING_ALARM, "There is room again; clearing the NOSPACE alarm.")
                .doing(new Action.ClearAlarm(Need.SPACE_ALARM, gate.quorum())))
        : Optional.empty();
  }

  /** The alarm may name a healthy member, so only the comparison of their data counts. */
  static Optional<Step> clearCorruptionAlarm(Situation now, Gate gate) {
    return gate.quorum().report().needs().contains(Need.CORRUPTION_ALARM)
            && now.seen().integrity().is(Integrity.State.SAME)
        ? Optional.of(
            Step.of(
                    Reason.CLEARING_ALARM,
                    "The voters hold the same data; clearing the CORRUPT alarm.")
                .doing(new Action.ClearAlarm(Need.CORRUPTION_ALARM, gate.quorum())))
        : Optional.empty();
  }

  static Optional<Step> enableAuthentication(Gate gate) {
    return gate.quorum().report().needs().contains(Need.AUTHENTICATION)
        ? Optional.of(
            Step.of(Reason.ENABLING_AUTHENTICATION, "Turning on user authentication.")
                .doing(new Action.EnableAuthentication(gate.quorum())))
        : Optional.empty();
  }
}
