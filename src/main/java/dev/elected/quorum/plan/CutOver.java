package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.MigrationStage;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Passes the votes of a {@link Migration} one at a time: a new member gets one, an old one stops
 * for good, and only then is it removed. The leader goes last, so leadership moves once.
 *
 * <p>There is never more than one extra voter. Old ZooKeeper servers that restart go by their fixed
 * list, and with two extra voters a majority of that list could serve beside a majority of the
 * rest. Whatever takes long is awaited before the extra vote is given, so the two sides do not rest
 * with half of the votes each.
 */
final class CutOver {
  private CutOver() {}

  /** Empty while the next new member has yet to join. */
  static Optional<Step> next(PlanContext now, QuorumCheck check) {
    if (oldMembers(now).findAny().isEmpty()) {
      // One that has missed the cut-over knows none of today's members, and is rebuilt first.
      return Optional.of(finish(now))
          .filter(unused -> now.seen().expected().stream().allMatch(ObservedMember::serves));
    }
    if (!now.seen().source().fenced()) {
      return Optional.of(waitFor("Waiting for the old StatefulSet to hold its next pods back."));
    }
    return oldMembers(now)
        .filter(state -> state.phase() == Phase.LEAVING)
        .findFirst()
        .map(state -> takeOut(now, check, state))
        .or(() -> lost(now).map(state -> leave(now, check, state, "it is down")))
        .or(() -> hasVoteToSpare(now, check) ? relieve(now, check) : promote(now, check));
  }

  /** Whether the configuration is about to lose an old member. */
  static boolean oldMemberIsDue(PlanContext now, QuorumCheck check) {
    return now.migration().isCommitted()
        && (oldMembers(now).anyMatch(state -> state.phase() == Phase.LEAVING)
            || hasVoteToSpare(now, check));
  }

  private static Stream<MemberState> oldMembers(PlanContext now) {
    return now.ledger().members().stream().filter(state -> !state.runsHere());
  }

  private static Optional<MemberState> lost(PlanContext now) {
    return oldMembers(now)
        .filter(
            state ->
                now.member(state).downFor().compareTo(Moves.OUTAGE) >= 0
                    || OldPods.staysHeld(now, state.id()))
        .findFirst();
  }

  /** Of two voters, neither can stop. */
  private static boolean hasVoteToSpare(PlanContext now, QuorumCheck check) {
    int voters = check.voters().size();
    return voters > 2
        && (voters > now.migration().oldMembers().size() || Newcomers.withoutVote(now).isEmpty());
  }

  private static Optional<Step> promote(PlanContext now, QuorumCheck check) {
    return now.ledger().members().stream()
        .filter(state -> state.phase() == Phase.JOINED)
        .findFirst()
        .filter(unused -> Newcomers.noneIsJoiningOrLeaving(now))
        .map(
            state ->
                awaitNames(now)
                    .or(() -> check.toPromote(now.member(state)))
                    .or(() -> isolateLoneServer(now, check))
                    .orElse(
                        Step.of(Reason.CUTTING_OVER, "Giving member %s its vote.", state.id())
                            .doing(new Action.Promote(state.id(), check.quorum()))));
  }

  /**
   * Two new voters are a quorum without a lone old server, which is one by its own list. So before
   * the second has its vote, the old one's names stop leading to it. Its connections stay.
   */
  private static Optional<Step> isolateLoneServer(PlanContext now, QuorumCheck check) {
    return oldMembers(now)
        .filter(state -> state.votes() && OldPods.isLoneServer(now) && check.voters().size() == 2)
        .findFirst()
        .map(
            state ->
                allFollow(now, check)
                    ? retire(now, state, "a new member votes in its place")
                    : waitFor("Waiting for every new member to follow."));
  }

  private static boolean allFollow(PlanContext now, QuorumCheck check) {
    return now.seen().expected().stream().allMatch(check.quorum()::isFollowedBy);
  }

  /**
   * The highest ordinal first: a StatefulSet may make no pod while a lower one is held, and those
   * that stay must be able to come back.
   */
  private static Optional<Step> relieve(PlanContext now, QuorumCheck check) {
    List<OldMember> byOrdinal = now.migration().oldMembers();
    MemberState next =
        oldMembers(now)
            .min(
                Comparator.comparing(
                        (MemberState state) -> state.id().equals(check.quorum().leader()))
                    .thenComparing(state -> -byOrdinal.indexOf(OldPods.of(now, state.id()))))
            .orElseThrow();
    Optional<Step> unready =
        now.seen().membersWhere(state -> state.runsHere() && state.votes()).stream()
            .filter(member -> !member.podReady())
            .findFirst()
            .map(member -> waitFor("The pod of member " + member.id() + " is not Ready yet."));
    return check
        .toAdd()
        .or(() -> unready)
        .or(() -> awaitNames(now))
        .or(() -> Optional.of(leave(now, check, next, "a new member votes in its place")));
  }

  private static Optional<Step> awaitNames(PlanContext now) {
    return Optional.of(
            waitFor("Waiting a minute for DNS caches to learn the old pods' new addresses."))
        .filter(unused -> !now.seen().source().namesSettled());
  }

  private static Step leave(PlanContext now, QuorumCheck check, MemberState state, String cause) {
    return check.toRemove(state.id()).orElse(retire(now, state, cause));
  }

  private static Step retire(PlanContext now, MemberState state, String cause) {
    return Step.of(Reason.CUTTING_OVER, "Retiring %s: %s.", OldPods.name(now, state.id()), cause)
        .recording(now.ledger().with(state.leaving(now.member(state))));
  }

  private static Step takeOut(PlanContext now, QuorumCheck check, MemberState state) {
    MemberId id = state.id();
    ObservedMember member = now.member(state);
    String name = OldPods.name(now, id);
    if (OldPods.hasStopped(now, state)) {
      // ZooKeeper's old servers take the operator's changes only through a new one.
      boolean reachable =
          now.announcesJoiners()
              || now.seen().expected().stream().anyMatch(check.quorum()::isFollowedBy);
      return check
          .toRemove(id)
          .orElse(
              Step.of(Reason.CUTTING_OVER, "Taking %s out of the configuration.", name)
                  .withAction(
                      Optional.<Action>of(new Action.Remove(id, check.quorum()))
                          .filter(unused -> reachable)));
    }
    if (member.terminating() || !check.agrees(id)) {
      return OldPods.stop(now, member);
    }
    Step stays =
        Step.of(Reason.CUTTING_OVER, "The quorum needs %s after all, so it stays.", name)
            .recording(now.ledger().with(state.in(Phase.VOTING)));
    if (check.voters().size() <= 2) {

      return promote(now, check)
          .filter(
              unused ->
                  allFollow(now, check) && OldPods.isLoneServer(now) && check.voters().size() == 2)
          .orElse(stays);
    }
    // A lone server stays cut off for as long as the others could do without it.
    return check
        .toRestart(id)
        .map(risk -> OldPods.isLoneServer(now) ? risk : stays)
        .or(() -> LeaderTransfer.before(now, check, id))
        .orElse(OldPods.stop(now, member));
  }

  private static Step finish(PlanContext now) {
    return now.seen().source().handedOver()
        ? MigrationSteps.enter(
            now, MigrationStage.COMPLETE, Reason.CUTTING_OVER, "The migration is complete.")
        : waitFor("Scaling the old StatefulSet to zero, and taking over its Services.");
  }

  private static Step waitFor(String message) {
    return Step.waitFor(Reason.CUTTING_OVER, "%s", message);
  }
}
