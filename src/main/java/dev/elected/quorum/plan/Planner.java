package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Capabilities;
import dev.elected.quorum.DesiredState;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Safety;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.LogDisks;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.ledger.Rebootstrap;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.Placement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A pure function from the spec and one observation to the next safe step. */
public record Planner(Capabilities capabilities, Safety safety) {
  public Planner(Capabilities capabilities) {
    this(capabilities, Safety.ALL);
  }

  public Step next(DesiredState desired, Observation seen) {
    return seen.failures().applyTo(next(PlanContext.of(desired, seen, capabilities, safety)));
  }

  /** For the pod that Kubernetes is to make next, if it matters where that goes. */
  public Optional<Placement> placement(DesiredState desired, Observation seen) {
    return Placements.due(PlanContext.of(desired, seen, capabilities, safety));
  }

  private static Step next(PlanContext now) {
    return bootstrap(now)
        .or(() -> RebootstrapSteps.next(now))
        .or(() -> PhaseTransitions.confirmFounders(now))
        .or(() -> hibernate(now))
        .or(() -> MigrationSteps.next(now))
        .or(() -> waitIfDisksAreLost(now))
        .or(() -> Rollout.follow(now))
        .or(() -> Maintenance.follow(now))
        .or(() -> Moves.follow(now))
        .or(() -> LogVolumes.follow(now))
        .or(() -> TlsMigration.turnBack(now))
        .or(() -> GoodRevision.follow(now))
        .or(() -> changeOrRepair(now, Planner::changes, Planner::repairs))
        .orElseGet(() -> rest(now));
  }

  /** With a quorum, the ledger first follows its configuration, and then come the changes. */
  static Optional<Step> changeOrRepair(
      PlanContext now,
      BiFunction<PlanContext, QuorumCheck, List<Step>> changes,
      Function<PlanContext, List<Step>> repairs) {
    return now.check()
        .flatMap(check -> PhaseTransitions.followConfiguration(now, check))
        .or(
            () ->
                now.firstThatMoves(
                    now.check()
                        .map(check -> changes.apply(now, check))
                        .orElseGet(() -> repairs.apply(now))));
  }

  /**
   * Most urgent first: repairs come before edits, so that a change never deepens an outage. Each
   * part guards itself, so one that has to wait does not hold up a later one that would end the
   * wait.
   */
  private static List<Step> changes(PlanContext now, QuorumCheck check) {
    Optional<Step> roll = Rollout.beginForServingMember(now, check);
    return Stream.of(
            LeaderTransfer.fromStoppingLeader(now, check),
            Maintenance.enableAuthentication(now, check),
            Maintenance.setRootPassword(check),
            Maintenance.clearSpaceAlarm(now, check),
            Maintenance.clearCorruptionAlarm(now, check),
            Joins.yieldToVoter(now),
            GoodRevision.rescue(now),
            Placements.rescue(now),
            Placements.retry(now),
            LogVolumes.rescue(now),
            Removals.beginForDownMember(now, check),
            Moves.makeRoom(now, check),
            Rollout.finish(now),
            UnhealthyRestarts.begin(now),
            MissedChanges.restate(now, check),
            LogVolumes.restart(now, check),
            roll.filter(unused -> now.desired().restartsFirst()),
            Removals.finish(now, check),
            RetiredMemberCleanup.discard(now, check),
            Joins.finish(now, check),
            Maintenance.finish(now, check),
            LeaderTransfer.onRequest(now, check),
            TlsMigration.readdress(now, check),
            Joins.begin(now, check),
            Removals.beginForServingMember(now, check),
            roll,
            Rollout.beginToReconnect(now, check),
            TlsMigration.advance(now, check),
            Maintenance.begin(now, check),
            Moves.next(now, check),
            LeaderTransfer.toPreferred(now, check))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Without a quorum, only a member that cannot serve as it is may be touched. */
  private static List<Step> repairs(PlanContext now) {
    return Stream.of(
            RetiredMemberCleanup.recall(now),
            Joins.yieldToVoter(now),
            GoodRevision.rescue(now),
            Placements.rescue(now),
            LogVolumes.rescue(now),
            Rollout.finish(now),
            UnhealthyRestarts.begin(now))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<Step> bootstrap(PlanContext now) {
    if (now.ledger().founders() > 0) {
      return Optional.empty();
    }
    MemberId first = now.desired().members().first();
    Optional<Rebootstrap> restore =
        now.desired().restore().map(token -> Rebootstrap.restore(token, first));
    int founders =
        restore.isPresent() ? 1 : Math.min(now.desired().size(), now.capabilities().mostFounders());
    List<MemberId> ids = new MemberRange(first, founders).ids();
    List<MemberState> states = ids.stream().map(id -> MemberState.of(id, Phase.FOUNDING)).toList();

    Ledger ledger =
        Ledger.UNFOUNDED
            .withSequence(now.ledger().sequence())
            .withFirstId(first)
            .withFounders(founders)
            .with(LogDisks.of(ids, now.desired().logDisk()))
            .withMembers(states)
            .withGoodRevision(now.desired().revision())
            .withHibernated(now.desired().hibernate())
            .withTlsPhase(now.desired().tls().goal())
            .withRebootstrap(restore);
    return Optional.of(
        Step.of(Reason.FOUNDING, "Bootstrapping a cluster of %d.", founders).recording(ledger));
  }

  private static Optional<Step> hibernate(PlanContext now) {
    Ledger ledger = now.ledger();
    if (!now.desired().hibernate()) {
      return ledger.hibernated()
          ? Optional.of(
              Step.of(Reason.WAKING, "Starting all members.")
                  .recording(ledger.withHibernated(false)))
          : Optional.empty();
    }
    Step hibernated =
        Step.waitFor(Reason.HIBERNATED, "spec.hibernate is set: the pods stop and the data stays.");
    return Optional.of(
        ledger.hibernated()
            ? hibernated
            : hibernated.recording(
                ledger
                    .withHibernated(true)
                    .withRestart(Optional.empty())
                    .withSwitchover(Optional.empty())));
  }

  /** What is left may be the only copy of the data. */
  private static Optional<Step> waitIfDisksAreLost(PlanContext now) {
    if (now.check().isPresent()) {
      return Optional.empty();
    }
    Predicate<MemberState> mayVote = now.capabilities()::mayVote;
    return enoughDisks(now, MemberState::votes) || enoughDisks(now, mayVote)
        ? Optional.empty()
        : Optional.of(
            Step.waitFor(
                Reason.DISKS_LOST,
                "The disks of members %s are gone, and the rest cannot form a quorum. Nothing is changed."
                    + " Put those disks back if you can.",
                now.ledger().ids(mayVote.and(now.seen()::lostDisk))));
  }

  private static boolean enoughDisks(PlanContext now, Predicate<MemberState> voters) {
    return now.safety()
        .enoughDisksRemain(
            now.ledger().ids(voters).size(),
            now.ledger().ids(voters.and(now.seen()::lostDisk)).size());
  }

  /** With nothing to do, names whatever still keeps the cluster from being whole. */
  private static Step rest(PlanContext now) {
    List<ObservedMember> members = now.seen().expected();
    Optional<Step> founding =
        now.seen().membersWhere(state -> state.phase() == Phase.FOUNDING).stream()
            .min(Comparator.comparing(member -> Rollout.cannotStart(member).isEmpty()))
            .map(member -> awaiting(member, Reason.FOUNDING, "Waiting for member %s to start."));
    Optional<Step> refused =
        members.stream()
            .filter(ObservedMember::podRefused)
            .findFirst()
            .flatMap(Rollout::cannotStart);
    if (now.check().isEmpty()) {
      return founding.or(() -> refused).orElseGet(() -> leaderless(now, members));
    }
    Integrity integrity = now.seen().integrity();
    boolean needsNoCheck =
        integrity.is(Integrity.State.UNCHECKED)
            && now.resized()
            && now.seen().votersToReplace().isEmpty();
    Optional<Step> unready =
        members.stream()
            .filter(member -> !member.podReady())
            .findFirst()
            .map(
                member ->
                    awaiting(member, Reason.CATCHING_UP, "The pod of member %s is not Ready yet."));
    return founding
        .or(() -> refused)
        .or(() -> integrity.objection().filter(unused -> !needsNoCheck))
        .or(now.check().get()::toAdd)
        .or(() -> unready)
        .or(() -> Maintenance.awaitLogins(now))
        .or(() -> Moves.awaitTurn(now))
        .orElse(Step.waitFor(Reason.SETTLED, "Every member serves."));
  }

  private static Step awaiting(ObservedMember member, Reason reason, String message) {
    return Rollout.cannotStart(member).orElse(Step.waitFor(reason, message, member.id()));
  }

  static Step leaderless(PlanContext now, List<ObservedMember> members) {
    List<MemberId> silent =
        members.stream()
            .filter(member -> member.status().isEmpty())
            .map(ObservedMember::id)
            .toList();
    String rest =
        ", so no member is added or removed."
            + (silent.isEmpty() ? "" : " These do not answer: " + silent + ".");
    return now.seen().quorumMayServe()
        ? Step.waitFor(
            Reason.LEADER_NOT_OBSERVED,
            "A quorum may serve, but the operator cannot confirm its leader%s",
            rest)
        : Step.waitFor(Reason.NO_LEADER, "No leader has a quorum%s", rest);
  }
}
