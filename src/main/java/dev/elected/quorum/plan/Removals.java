package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.FailureHistory;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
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
  static Optional<Step> beginForDownMember(PlanContext now, QuorumCheck check) {
    return begin(
        now,
        check,
        state -> !now.member(state).serves() || now.damaged(state.id()) || joinIsStuck(now, state));
  }

  /**
   * Disks that are about to go come first, so that a shrink never leaves the data on those alone.
   */
  static Optional<Step> beginForServingMember(PlanContext now, QuorumCheck check) {
    Predicate<MemberState> serves = state -> now.member(state).serves();
    if (now.seen().integrity().is(Integrity.State.DISPUTED)) {
      // Nobody joins until a person has picked the disks to give up.
      return begin(now, check, serves.and(state -> state.markedForReplacement() || now.idle()))
          .filter(unused -> now.ledger().restart().isEmpty());
    }
    if (!now.idle() || !now.missing().isEmpty()) {
      return Optional.empty();
    }
    if (!now.safety().mayChooseAmongDisks(now.seen().integrity())) {
      // The disk that is to go may be the one that outvotes a damaged member.
      return begin(now, check, serves.and(MemberState::joins));
    }
    return begin(now, check, serves.and(state -> now.member(state).disk().deleted()))
        .or(() -> begin(now, check, serves.and(MemberState::markedForReplacement)))
        .or(() -> begin(now, check, serves));
  }

  private static Optional<Step> begin(
      PlanContext now, QuorumCheck check, Predicate<MemberState> which) {
    return now.firstThatMoves(
        now.ledger().members().stream()
            .filter(state -> state.runsHere() && (state.votes() || state.joins()))
            .filter(which)
            .sorted(Comparator.comparing(MemberState::id).reversed())
            .flatMap(
                state -> cause(now, state).map(cause -> leave(now, check, state, cause)).stream())
            .toList());
  }

  static Step leave(PlanContext now, QuorumCheck check, MemberState state, String cause) {
    return keepLastVoter(now, check, state)
        .filter(unused -> state.markedForReplacement())
        .or(() -> check.toRemove(state.id()))
        .orElseGet(
            () ->
                Step.of(Reason.REMOVING_MEMBER, "Removing member %s: %s.", state.id(), cause)
                    .recording(now.ledger().with(state.in(Phase.LEAVING))));
  }

  private static Optional<String> cause(PlanContext now, MemberState state) {
    ObservedMember member = now.member(state);
    if (now.seen().lostDisk(state) && !member.disk().deleted()) {
      return Optional.of("its disk is blank");
    }
    if (state.standsIn() && state.joins() && !member.disk().deleted()) {
      Optional<String> unwanted =
          Moves.whyDismiss(now, state).filter(unused -> !joinIsUnderWay(now, state, member));
      return unwanted.or(() -> failedJoin(now, state, member));
    }
    if (Moves.awaitsRelief(now, state)) {
      return Optional.empty();
    }
    if (member.disk().deleted() || state.markedForReplacement()) {
      return Moves.whyRebuild(now, state);
    }
    if (state.votes() && !now.safety().mayChooseAmongDisks(now.seen().integrity())) {
      return Optional.empty();
    }
    if (now.damaged(state.id())) {
      return Optional.of("its data differs from that of the majority");
    }
    if (!now.desired().includes(state.id())
        && !state.standsIn()
        && !joinIsUnderWay(now, state, member)) {
      return Optional.of("spec.replicas is " + now.desired().size());
    }
    return failedJoin(now, state, member).or(() -> longOutage(now, state, member));
  }

  private static Optional<String> failedJoin(
      PlanContext now, MemberState state, ObservedMember member) {
    if (joinHasFailed(now, state, member)) {
      return Optional.of("it does not get in, so it starts over on a clean disk");
    }
    return member
        .disk()
        .misfit()
        .or(
            () ->
                Optional.of("its pod is not on the node that was asked for")
                    .filter(unused -> Placements.isAstray(now, member)))
        .filter(unused -> state.joins() && !joinIsUnderWay(now, state, member));
  }

  private static Optional<String> longOutage(
      PlanContext now, MemberState state, ObservedMember member) {
    if (member.disk().unbound() && member.disk().misfit().isPresent() && state.votes()) {
      return member.disk().misfit().map("its claim has no volume, and "::concat);
    }
    if (Moves.hasBeenRelieved(now, state)) {
      return member.disk().misfit().map("it is down, and "::concat);
    }
    if (!state.requiresData() || member.serves() || Rollout.runsUnprovenRevision(now, member)) {
      return Optional.empty();
    }
    if (state.standsIn() && member.downFor().compareTo(Moves.OUTAGE) >= 0) {
      return Optional.of("it is a spare, and is down");
    }
    if (member.pod().filter(pod -> pod.fails(PodState.FaultKind.CRASH)).isPresent()
        && member.downFor().compareTo(FIRST_JOIN) >= 0
        && member.disk().misfit().isPresent()) {
      return member.disk().misfit().map("it keeps crashing, and "::concat);
    }
    boolean overdue =
        now.desired()
            .replaceAfter()
            .filter(limit -> member.downFor().compareTo(limit) >= 0)
            .isPresent();
    return overdue
        ? Optional.of("it was down for longer than spec.replaceAfterSeconds")
        : Optional.empty();
  }

  /**
   * A joiner's disk may still start blank, so one that was lost halfway shows only in its failure
   * to join. So does an etcd joiner that took an old ID from a voter that was still replaying its
   * log.
   */
  static boolean joinHasFailed(PlanContext now, MemberState state, ObservedMember member) {
    Duration patience =
        FIRST_JOIN.multipliedBy(
            1L << Math.min(now.seen().failures().failedJoins(), MOST_DOUBLINGS));
    boolean crashes =
        member.fault().isPresent()
            && member.pod().filter(pod -> !pod.fails(PodState.FaultKind.NOT_RUN)).isPresent();
    return state.phase() == Phase.JOINING
        && (crashes
            ? member.downFor().compareTo(state.standsIn() ? patience : FIRST_JOIN) > 0
            : member.downFor().compareTo(patience) > 0
                && Rollout.lasted(member.runningFor(), patience));
  }

  private static boolean joinIsStuck(PlanContext now, MemberState state) {
    FailureHistory failures = now.seen().failures();
    Optional<Action> promotion =
        now.check().map(check -> new Action.Promote(state.id(), check.quorum()));
    return state.joins()
        && (failures.resizeIsStuck() || promotion.filter(failures::keepsFailing).isPresent());
  }

  // Its vote may be granted at any moment, and a second voter that is then stopped ends the quorum.
  private static boolean joinIsUnderWay(PlanContext now, MemberState state, ObservedMember member) {
    return state.joins()
        && !joinIsStuck(now, state)
        && !member.podRefused()
        && state.mayStart()
        && member.fault().isEmpty()
        && member.downFor().compareTo(JOINER_PATIENCE) < 0
        // A copy of the data counts as no time down, and can take hours.
        && (member.serves() || !Rollout.lasted(member.runningFor(), JOINER_PATIENCE));
  }

  static Optional<Step> finish(PlanContext now, QuorumCheck check) {
    return now.firstThatMoves(
        now.ledger().members().stream()
            .filter(state -> state.runsHere() && state.phase() == Phase.LEAVING)
            .sorted(Comparator.comparing(state -> check.agrees(state.id())))
            .map(
                state ->
                    keepLastVoter(now, check, state)
                        .or(() -> check.toRemove(state.id()))
                        .orElseGet(() -> remove(now, check, state.id())))
            .toList());
  }

  /** The others can be lost after a member was chosen to go. */
  private static Optional<Step> keepLastVoter(
      PlanContext now, QuorumCheck check, MemberState state) {
    return check.voters().equals(List.of(state.id()))
        ? Optional.of(
            Step.of(
                    Reason.REMOVING_MEMBER,
                    "Member %s now holds the only copy of the data, so it stays.",
                    state.id())
                .recording(now.ledger().with(state.in(Phase.VOTING).unmarked())))
        : Optional.empty();
  }

  private static Step remove(PlanContext now, QuorumCheck check, MemberId id) {
    Step removing =
        Step.of(Reason.REMOVING_MEMBER, "Taking member %s out of the configuration.", id);
    if (!check.quorum().membership().holds(id)) {
      return removing;
    }
    return LeaderTransfer.before(now, check, id)
        .orElseGet(() -> removing.doing(new Action.Remove(id, check.quorum())));
  }
}
