package dev.elected.quorum;

import java.util.List;
import java.util.Optional;

/** What every part of the planner works from. The gate is absent without a quorum. */
record Situation(
    Wanted wanted, Observation seen, Traits traits, Safety safety, Optional<Gate> gate) {

  static Situation of(Wanted wanted, Observation seen, Traits traits, Safety safety) {
    var gate = Quorum.in(seen, safety).map(quorum -> new Gate(seen, quorum, safety));
    return new Situation(wanted, seen, traits, safety, gate);
  }

  Ledger ledger() {
    return seen.ledger();
  }

  Member member(Seat seat) {
    return seen.member(seat.id());
  }

  /** The IDs that the spec asks for and that have no vote, lowest first. */
  List<MemberId> missing() {
    List<MemberId> voting = ledger().ids(Seat::votes);
    return MemberId.upTo(wanted.size()).stream().filter(id -> !voting.contains(id)).toList();
  }

  /** Whether the voters are just those that the spec asks for. */
  boolean resized() {
    return ledger().ids(Seat::votes).equals(MemberId.upTo(wanted.size()));
  }

  /**
   * A resize that is stuck may need the new revision to get on. But a pod that is given up while
   * Kubernetes refuses another may not be made again.
   */
  boolean restartsFirst() {
    return wanted.restartsFirst() || (seen.setbacks().resizeIsStuck() && !anyPodRefused());
  }

  boolean anyPodRefused() {
    return seen.seated(Seat::mayStart).stream().anyMatch(Member::podRefused);
  }

  boolean damaged(MemberId id) {
    return seen.integrity().damaged().contains(id);
  }

  /**
   * The first step that does something, or else the first wait. A step that keeps failing takes
   * turns with those after it.
   */
  Optional<Step> firstThatMoves(List<Step> steps) {
    return steps.stream()
        .filter(step -> !seen.setbacks().applyTo(step).waits())
        .findFirst()
        .or(() -> steps.stream().findFirst());
  }

  /** Whether no join, removal, restart or chore is in flight. */
  boolean idle() {
    return safety.noOtherChangeInFlight(ledger())
        && safety.noRestartInFlight(ledger())
        && ledger().defragmenting().isEmpty();
  }
}
