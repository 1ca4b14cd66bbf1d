package dev.elected.quorum;

import dev.elected.api.Reason;
import dev.elected.quorum.Seat.Phase;
import java.util.Optional;

/** Adds members: one at a time, and with a vote only once they have caught up. */
final class Joins {
  private Joins() {}

  static Optional<Step> begin(Situation now, Gate gate) {
    if (!now.idle() || !gate.quorum().membership().misaddressed().isEmpty()) {
      return Optional.empty();
    }
    return now.missing().stream()
        .filter(id -> now.ledger().seat(id).isEmpty())
        .findFirst()
        .map(
            id ->
                dataInDoubt(now)
                    .or(gate::toAdd)
                    .orElseGet(
                        () ->
                            Step.of(Reason.ADDING_MEMBER, "Adding member %s.", id)
                                .recording(now.ledger().with(Seat.of(id, Phase.ADDING)))));
  }

  static Optional<Step> finish(Situation now, Gate gate) {
    return now.ledger().seats().stream()
        .filter(Seat::joins)
        .findFirst()
        .map(seat -> next(now, gate, seat));
  }

  private static Step next(Situation now, Gate gate, Seat seat) {
    MemberId id = seat.id();
    Member member = now.member(seat);
    Quorum quorum = gate.quorum();
    if (seat.phase() == Phase.ADDING) {
      Step adding = Step.of(Reason.ADDING_MEMBER, "Adding member %s.", id);
      return gate.toAdd()
          .orElseGet(
              () ->
                  now.traits().joining() == Traits.Joining.ANNOUNCED
                      ? adding.doing(new Action.Add(id, quorum))
                      : adding);
    }
    if (!member.serves()) {
      return awaitStart(seat, member);
    }
    if (seat.phase() == Phase.JOINING || now.traits().joining() == Traits.Joining.UNAIDED) {
      return Step.waitFor(Reason.CATCHING_UP, "Member %s is catching up.", id);
    }
    return dataInDoubt(now)
        .or(() -> gate.toPromote(member))
        .orElseGet(
            () ->
                Step.of(Reason.PROMOTING_MEMBER, "Giving member %s its vote.", id)
                    .doing(new Action.Promote(id, quorum)));
  }

  private static Step awaitStart(Seat seat, Member member) {
    Step starting =
        Step.waitFor(Reason.ADDING_MEMBER, "Starting member %s without a vote.", seat.id());
    if (member.hasPod(seat.oldPodUid())) {
      // It started before it could join, and would sit out a crash back-off.
      return member.terminating()
          ? starting
          : starting.doing(new Action.DeletePod(seat.id(), seat.oldPodUid(), Action.Manner.DELETE));
    }
    return Rollout.cannotStart(member).orElse(starting);
  }

  private static Optional<Step> dataInDoubt(Situation now) {
    return now.seen().integrity().objection();
  }

  /**
   * Under a quota, a joiner's pod can take the room that a voter's needs. The StatefulSet makes the
   * lower ID first.
   */
  static Optional<Step> yieldToVoter(Situation now) {
    return now.seen().seated(Seat::votes).stream()
        .filter(voter -> voter.podRefused() && Quotas.isExceeded(voter.error()))
        .findFirst()
        .flatMap(
            voter ->
                now
                    .seen()
                    .seated(
                        seat -> seat.id().compareTo(voter.id()) > 0 && hasPodAndNoVote(now, seat))
                    .stream()
                    .filter(Rollout::mayStop)
                    .findFirst()
                    .map(
                        joiner ->
                            Step.of(
                                    Reason.RESTARTING_MEMBER,
                                    "Stopping member %s, which has no vote, to make room for member %s.",
                                    joiner.id(),
                                    voter.id())
                                .doing(
                                    new Action.DeletePod(
                                        joiner.id(), joiner.podUid(), Action.Manner.DELETE))));
  }

  private static boolean hasPodAndNoVote(Situation now, Seat seat) {
    return seat.joins()
        && seat.mayStart()
        && now.gate()
            .map(gate -> !gate.voters().contains(seat.id()))
            .orElse(seat.phase() == Phase.JOINING && !now.member(seat).podReady());
  }
}
