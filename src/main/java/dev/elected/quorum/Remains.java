package dev.elected.quorum;

import dev.elected.api.Reason;
import dev.elected.quorum.Action.Manner;
import dev.elected.quorum.Seat.Phase;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Deletes what a retired member left behind, and then frees its ID. The disk goes only after its
 * server has stopped and a quorum has been seen to do without it.
 */
final class Remains {
  /** Longer than an election takes. */
  private static final Duration LEADERLESS = Duration.ofSeconds(10);

  private Remains() {}

  static Optional<Step> discard(Situation now, Gate gate) {
    if (!gate.configIsCommitted()) {
      return Optional.empty();
    }
    return now.firstThatMoves(
        retired(now).map(seat -> discard(now, seat, now.member(seat))).toList());
  }

  /** A joiner that was given up may have got its vote at the last moment, and now be needed. */
  static Optional<Step> recall(Situation now) {
    return retired(now)
        .filter(now.safety()::belongsToThisIncarnation)
        .filter(seat -> now.seen().leaderlessFor().compareTo(LEADERLESS) > 0)
        .filter(
            seat ->
                !now.safety().oldDiskIsGone(seat, now.member(seat))
                    && !now.member(seat).disk().deleted())
        .findFirst()
        .map(
            seat ->
                Step.of(
                        Reason.REMOVING_MEMBER,
                        "There is no quorum without member %s, so it may start again.",
                        seat.id())
                    .recording(now.ledger().with(seat.in(Phase.LEAVING))));
  }

  private static Stream<Seat> retired(Situation now) {
    return now.ledger().seats().stream().filter(seat -> seat.phase() == Phase.RETIRED);
  }

  private static Step discard(Situation now, Seat seat, Member member) {
    Step discarding =
        Step.of(Reason.DISCARDING_DISK, "Deleting the pod and disk of member %s.", seat.id());
    if (!now.safety().oldPodIsGone(seat, member)) {
      return stop(now, member, discarding);
    }
    if (now.safety().oldDiskIsGone(seat, member)) {
      return Step.of(Reason.DISCARDING_DISK, "The disk of member %s is gone.", seat.id())
          .recording(now.ledger().without(seat.id()));
    }
    // The StatefulSet remakes a pod in its range, which cannot start and holds on to the claim.
    return member.disk().deleted() && member.pod().isPresent()
        ? stop(now, member, discarding)
        : discarding.doing(new Action.DeleteClaims(seat.id(), seat.oldClaimUids()));
  }

  private static Step stop(Situation now, Member member, Step discarding) {
    PodState pod = member.pod().orElseThrow();
    if (pod.life() != PodState.Life.OVERDUE) {
      return pod.terminating()
          ? discarding
          : discarding.doing(new Action.DeletePod(member.id(), pod.uid(), Manner.DELETE));
    }
    if (!now.safety().mayForgetOldPod(now.traits())) {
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
