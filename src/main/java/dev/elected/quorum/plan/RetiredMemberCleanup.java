package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Action.Manner;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Deletes what a retired member left behind, and then frees its ID. The disk goes only after its
 * server has stopped and a quorum has been seen to do without it.
 */
final class RetiredMemberCleanup {
  /** Longer than an election takes. */
  private static final Duration LEADERLESS = Duration.ofSeconds(10);

  private RetiredMemberCleanup() {}

  static Optional<Step> discard(PlanContext now, QuorumCheck check) {
    if (!check.configIsCommitted()) {
      return Optional.empty();
    }
    return now.firstThatMoves(
        retired(now).map(state -> discard(now, state, now.member(state))).toList());
  }

  /** A joiner that was given up may have got its vote at the last moment, and now be needed. */
  static Optional<Step> recall(PlanContext now) {
    return retired(now)
        .filter(now.safety()::belongsToThisIncarnation)
        .filter(state -> now.seen().leaderlessFor().compareTo(LEADERLESS) > 0)
        .filter(
            state ->
                !now.safety().oldDiskIsGone(state, now.member(state))
                    && !now.member(state).disk().deleted())
        .findFirst()
        .map(
            state ->
                Step.of(
                        Reason.REMOVING_MEMBER,
                        "There is no quorum without member %s, so it may start again.",
                        state.id())
                    .recording(now.ledger().with(state.in(Phase.LEAVING))));
  }

  private static Stream<MemberState> retired(PlanContext now) {
    return now.ledger().members().stream().filter(state -> state.phase() == Phase.RETIRED);
  }

  private static Step discard(PlanContext now, MemberState state, ObservedMember member) {
    Step discarding =
        Step.of(Reason.DISCARDING_DISK, "Deleting the pod and disk of member %s.", state.id());
    if (!now.safety().oldPodIsGone(state, member)) {
      // A claim lasts as long as its pod. Deleted by then, it gets no other pod that must stop in
      // turn.
      boolean stopped = member.terminating() && !member.overdue() && member.status().isEmpty();
      return stopped && !member.disk().deleted() && !now.safety().oldDiskIsGone(state, member)
          ? discarding.doing(new Action.DeleteClaims(state.id(), state.oldClaimUids()))
          : stop(now, member, discarding);
    }
    if (now.safety().oldDiskIsGone(state, member)) {
      return Step.of(Reason.DISCARDING_DISK, "The disk of member %s is gone.", state.id())
          .recording(now.ledger().without(state.id()));
    }
    // The StatefulSet remakes a pod in its range, which cannot start and holds on to the claim.
    return member.disk().deleted() && member.pod().isPresent()
        ? stop(now, member, discarding)
        : discarding.doing(new Action.DeleteClaims(state.id(), state.oldClaimUids()));
  }

  private static Step stop(PlanContext now, ObservedMember member, Step discarding) {
    PodState pod = member.pod().orElseThrow();
    if (pod.life() != PodState.Life.OVERDUE) {
      return pod.terminating()
          ? discarding
          : discarding.doing(new Action.DeletePod(member.id(), pod.uid(), Manner.DELETE));
    }
    if (!now.safety().mayForgetOldPod(now.capabilities())) {
      return Step.waitFor(
          Reason.WAITING_FOR_OLD_POD,
          "Member %s is removed, but its pod is not known to have stopped. Once its node is off, delete"
              + " the node or taint it node.kubernetes.io/out-of-service=nodeshutdown:NoExecute.",
          member.id());
    }
    // While the pod still counts as Ready, so does its node, and the next pod could land there.
    return pod.readyFor().isPresent()
        ? discarding
        : discarding.doing(new Action.DeletePod(member.id(), pod.uid(), Manner.FORCE));
  }
}
