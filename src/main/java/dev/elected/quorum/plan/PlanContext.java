package dev.elected.quorum.plan;

import dev.elected.quorum.Capabilities;
import dev.elected.quorum.DesiredState;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Safety;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What every part of the planner works from. The quorum check is absent without a quorum. */
record PlanContext(
    DesiredState desired,
    Observation seen,
    Capabilities capabilities,
    Safety safety,
    Optional<QuorumCheck> check) {

  static PlanContext of(
      DesiredState desired, Observation seen, Capabilities capabilities, Safety safety) {
    var check = Quorum.in(seen, safety).map(quorum -> new QuorumCheck(seen, quorum, safety));
    return new PlanContext(desired, seen, capabilities, safety, check);
  }

  Ledger ledger() {
    return seen.ledger();
  }

  /** Only while the ledger has one. */
  Migration migration() {
    return ledger().migration().orElseThrow();
  }

  boolean announcesJoiners() {
    return capabilities.joining() == Capabilities.Joining.ANNOUNCED;
  }

  ObservedMember member(MemberState state) {
    return seen.member(state.id());
  }

  /** The IDs that the spec asks for and that have no vote, lowest first. */
  List<MemberId> missing() {
    List<MemberId> voting = ledger().ids(MemberState::votes);
    return desired.members().ids().stream().filter(id -> !voting.contains(id)).toList();
  }

  /** Whether the regular voters are just those that the spec asks for. */
  boolean resized() {
    return ledger()
        .ids(state -> state.votes() && state.type() == MemberState.Type.REGULAR)
        .equals(desired.members().ids());
  }

  /**
   * A resize that is stuck may need the new revision to get on. But a pod that is given up while
   * Kubernetes refuses another may not be made again.
   */
  boolean restartsFirst() {
    return desired.restartsFirst() || (seen.failures().resizeIsStuck() && !anyPodRefused());
  }

  /** The members that could run: they may start, and have their data. */
  Stream<ObservedMember> startable() {
    return seen.membersWhere(state -> state.needsPod() && !seen.lostDisk(state)).stream();
  }

  boolean anyPodRefused() {
    return seen.expected().stream().anyMatch(ObservedMember::podRefused);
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
        .filter(step -> !seen.failures().applyTo(step).waits())
        .findFirst()
        .or(() -> steps.stream().findFirst());
  }

  /** Whether no join, removal, restart or maintenance is in flight. */
  boolean idle() {
    return safety.noOtherChangeInFlight(ledger())
        && safety.noRestartInFlight(ledger())
        && ledger().defragmenting().isEmpty();
  }
}
