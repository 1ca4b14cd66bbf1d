package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Decides which of the old cluster's pods run during a {@link CutOver}. Each new one is held before
 * it starts, and is let go only if its member still votes.
 */
final class OldPods {
  /** Longer than an election takes. */
  private static final Duration LEADERLESS = Duration.ofSeconds(10);

  private OldPods() {}

  static OldMember of(PlanContext now, MemberId id) {
    return now.migration().oldMember(id).orElseThrow();
  }

  static String name(PlanContext now, MemberId id) {
    return of(now, id).podName();
  }

  private static boolean isHeld(PlanContext now, MemberId id) {
    return now.seen().source().held().contains(id);
  }

  /** A pod from before the member was chosen to go may have been let go by a call that is late. */
  static boolean hasStopped(PlanContext now, MemberState state) {
    ObservedMember member = now.member(state);
    return member.pod().isEmpty() || (isHeld(now, state.id()) && !member.hasPod(state.oldPodUid()));
  }

  static Step stop(PlanContext now, ObservedMember member) {
    String name = name(now, member.id());
    if (member.overdue()) {
      return Step.waitFor(
          Reason.WAITING_FOR_OLD_POD,
          "%s is not known to have stopped, so the cut-over waits. Once its node is off, delete the"
              + " node or taint it node.kubernetes.io/out-of-service=nodeshutdown:NoExecute.",
          name);
    }
    Step stopping = Step.of(Reason.CUTTING_OVER, "Stopping %s for good.", name);
    return member.terminating()
        ? stopping
        : stopping.doing(new Action.StopOldPod(member.id(), member.podUid()));
  }

  /** A hook may have taken it out of the configuration, and it would add itself back. */
  static Optional<Step> stopStray(PlanContext now) {
    return now.migration().oldMembers().stream()
        .filter(old -> now.migration().isCommitted() && now.seen().source().fenced())
        .filter(old -> now.ledger().stateOf(old.id()).isEmpty() && !isHeld(now, old.id()))
        .map(old -> now.seen().member(old.id()))
        .filter(member -> member.pod().isPresent())
        .findFirst()
        .map(member -> stop(now, member));
  }

  /** Whether its pod is held and may not start, although the member votes. */
  static boolean staysHeld(PlanContext now, MemberId id) {
    return isHeld(now, id) && !mayStart(now, id);
  }

  /** Such a server that restarts is a majority of its own fixed list. */
  static boolean isLoneServer(PlanContext now) {
    return !now.capabilities().fencesRemoved() && now.migration().oldMembers().size() == 1;
  }

  /** A lone server starts only while no quorum can have written without it. */
  private static boolean mayStart(PlanContext now, MemberId id) {
    if (now.seen().source().diskless().contains(id)) {
      return false;
    }
    if (!isLoneServer(now)) {
      return true;
    }
    List<MemberId> voters = now.ledger().ids(state -> state.runsHere() && state.votes());
    // The vote of one more may not be in the ledger yet.
    return voters.isEmpty()
        || (voters.size() == 1
            && hasLongBeenLeaderless(now)
            && now.seen().membersWhere(state -> state.runsHere() && state.requiresData()).stream()
                .allMatch(member -> member.status().isPresent()));
  }

  private static boolean hasLongBeenLeaderless(PlanContext now) {
    return now.seen().leaderlessFor().compareTo(LEADERLESS) > 0 && !now.seen().quorumMayServe();
  }

  /** A pod may have removed its member as it stopped, which only a quorum can tell. */
  static Optional<Step> release(PlanContext now) {
    boolean sure =
        now.check().isPresent()
            || now.migration().oldMembers().size() == 1
            || now.seen().leaderlessFor().compareTo(LEADERLESS) > 0;
    return now.seen().membersWhere(state -> sure && !state.runsHere() && state.votes()).stream()
        .filter(member -> isHeld(now, member.id()) && mayStart(now, member.id()))
        .filter(member -> !member.terminating())
        .findFirst()
        .map(
            member ->
                Step.of(
                        Reason.CUTTING_OVER,
                        "%s still votes, so its new pod may start.",
                        name(now, member.id()))
                    .doing(new Action.ReleaseOldPod(member.id(), member.podUid())));
  }

  /**
   * Takes back an old member that was stopped just before another was lost. Had its removal
   * committed, the voters that answer would be a quorum.
   */
  static Optional<Step> recall(PlanContext now) {
    List<ObservedMember> voters = now.seen().voters();
    long answering = voters.stream().filter(voter -> voter.status().isPresent()).count();
    boolean helps =
        hasLongBeenLeaderless(now)
            && (voters.isEmpty() || answering >= Membership.majorityOf(voters.size()));
    return now.ledger().members().stream()
        .filter(state -> helps && !state.runsHere() && state.phase() == Phase.LEAVING)
        .filter(state -> mayStart(now, state.id()))
        .findFirst()
        .map(
            state ->
                Step.of(
                        Reason.CUTTING_OVER,
                        "There is no quorum without %s, so it may start again.",
                        name(now, state.id()))
                    .recording(now.ledger().with(state.in(Phase.VOTING))));
  }
}
