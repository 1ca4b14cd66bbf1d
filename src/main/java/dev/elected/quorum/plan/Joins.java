package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Capabilities;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Quotas;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.util.Optional;

/** Adds members: one at a time, and with a vote only once they have caught up. */
final class Joins {
  private Joins() {}

  static Optional<Step> begin(PlanContext now, QuorumCheck check) {
    if (!now.idle() || !check.quorum().membership().misaddressed().isEmpty()) {
      return Optional.empty();
    }
    return now.missing().stream()
        .filter(id -> now.ledger().stateOf(id).isEmpty())
        .findFirst()
        .map(id -> add(now, check, MemberState.of(id, Phase.ADDING)));
  }

  static Step add(PlanContext now, QuorumCheck check, MemberState state) {
    Ledger ledger = now.ledger();
    Ledger next =
        ledger.with(state).with(ledger.logDisks().with(state.id(), now.desired().logDisk()));
    return dataInDoubt(now).or(check::toAdd).orElse(adding(state).recording(next));
  }

  private static Step adding(MemberState state) {
    return Step.of(
        Reason.ADDING_MEMBER,
        "Adding member %s%s.",
        state.id(),
        state.standsIn() ? " as a spare" : "");
  }

  static Optional<Step> finish(PlanContext now, QuorumCheck check) {
    return now.ledger().members().stream()
        .filter(MemberState::joins)
        .findFirst()
        .map(state -> next(now, check, state));
  }

  static Step next(PlanContext now, QuorumCheck check, MemberState state) {
    MemberId id = state.id();
    ObservedMember member = now.member(state);
    Quorum quorum = check.quorum();
    if (state.phase() == Phase.ADDING) {
      Step adding = adding(state);
      return check
          .toAdd()
          .orElse(now.announcesJoiners() ? adding.doing(new Action.Add(id, quorum)) : adding);
    }
    if (!member.serves()) {
      return awaitStart(now, state, member);
    }
    if (state.phase() == Phase.JOINING
        || now.capabilities().joining() == Capabilities.Joining.UNAIDED) {
      return Step.waitFor(Reason.CATCHING_UP, "Member %s is catching up.", id);
    }
    if (now.ledger().logDisks().includes(id) && !now.ledger().logDisks().inTemplate()) {
      return Step.waitFor(
          Reason.ADDING_MEMBER, "Member %s gets its vote once every member has a log claim.", id);
    }
    Step promoting =
        Step.of(Reason.PROMOTING_MEMBER, "Giving member %s its vote.", id)
            .doing(new Action.Promote(id, quorum));
    return dataInDoubt(now).or(() -> check.toPromote(member)).orElse(promoting);
  }

  private static Step awaitStart(PlanContext now, MemberState state, ObservedMember member) {
    Step starting =
        Step.waitFor(Reason.ADDING_MEMBER, "Starting member %s without a vote.", state.id());
    if (member.hasPod(state.oldPodUid())) {
      // It started before it could join, and would sit out a crash back-off.
      return member.terminating()
          ? starting
          : starting.doing(
              new Action.DeletePod(state.id(), state.oldPodUid(), Action.Manner.DELETE));
    }
    return Rollout.cannotStart(member)
        .map(stuck -> Moves.explain(now, state, stuck))
        .orElse(starting);
  }

  private static Optional<Step> dataInDoubt(PlanContext now) {
    return now.seen().integrity().objection();
  }

  /**
   * Under a quota, a joiner's pod can take the room that a voter's needs. The StatefulSet makes the
   * lower ID first.
   */
  static Optional<Step> yieldToVoter(PlanContext now) {
    return now.seen().voters().stream()
        .filter(voter -> voter.podRefused() && Quotas.isExceeded(voter.error()))
        .findFirst()
        .flatMap(voter -> stopJoinerAbove(now, voter.id()));
  }

  private static Optional<Step> stopJoinerAbove(PlanContext now, MemberId voter) {
    String message = "Stopping member %s, which has no vote, to make room for member %s.";
    return now.seen().membersWhere(state -> hasPodAndNoVote(now, state)).stream()
        .filter(joiner -> joiner.id().compareTo(voter) > 0 && Rollout.mayStop(joiner))
        .findFirst()
        .map(
            joiner ->
                Step.of(Reason.RESTARTING_MEMBER, message, joiner.id(), voter)
                    .doing(
                        new Action.DeletePod(joiner.id(), joiner.podUid(), Action.Manner.DELETE)));
  }

  private static boolean hasPodAndNoVote(PlanContext now, MemberState state) {
    return state.joins()
        && state.mayStart()
        && now.check()
            .map(check -> !check.voters().contains(state.id()))
            .orElse(state.phase() == Phase.JOINING && !now.member(state).podReady());
  }
}
