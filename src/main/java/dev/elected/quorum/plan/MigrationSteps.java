package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MigrationStage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Plans in place of the rest of the {@link Planner} while a {@link Migration} is under way. Until
 * the cut-over, nothing is done to the old cluster but to give it members that have no vote.
 */
final class MigrationSteps {
  private MigrationSteps() {}

  static Optional<Step> next(PlanContext now) {
    if (!now.ledger().isMigrating()) {
      return Optional.empty();
    }
    return Rollout.follow(now)
        .or(() -> Newcomers.followRevision(now))
        .or(() -> Planner.changeOrRepair(now, MigrationSteps::changes, MigrationSteps::repairs))
        .or(() -> Optional.of(rest(now)));
  }

  private static List<Step> changes(PlanContext now, QuorumCheck check) {
    return Stream.of(
            refusal(now),
            OldPods.stopStray(now),
            OldPods.release(now),
            // Before the cut-over, the old cluster's configuration is not ours to write.
            MissedChanges.restate(now, check).filter(unused -> now.migration().isCommitted()),
            Newcomers.restart(now),
            Rollout.finish(now),
            Newcomers.remove(now, check),
            Removals.finish(now, check),
            RetiredMemberCleanup.discard(now, check),
            now.migration().isCommitted() ? CutOver.next(now, check) : prepare(now, check),
            Newcomers.join(now, check))
        .flatMap(Optional::stream)
        .toList();
  }

  private static List<Step> repairs(PlanContext now) {
    return Stream.of(
            refusal(now),
            OldPods.release(now),
            OldPods.recall(now),
            RetiredMemberCleanup.recall(now),
            Newcomers.restart(now),
            Rollout.finish(now))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Step rest(PlanContext now) {
    return now.check().isEmpty()
        ? Planner.leaderless(now, now.seen().membersWhere(MemberState::mayStart))
        : Step.waitFor(Reason.CATCHING_UP, "Waiting for the new members to follow the leader.");
  }

  private static Optional<Step> refusal(PlanContext now) {
    return now.seen().source().objection();
  }

  /** Empty while members are yet to join. */
  private static Optional<Step> prepare(PlanContext now, QuorumCheck check) {
    if (now.seen().source().objection().isPresent() || !Newcomers.allFollow(now, check)) {
      return Optional.empty();
    }
    if (now.migration().stage() == MigrationStage.CHECKING) {
      return Optional.of(
          enter(
              now,
              MigrationStage.FOLLOWING,
              Reason.CHECKING_SOURCE,
              "The old cluster can be moved."));
    }
    if (!now.desired().cutOver()) {
      return Optional.of(
          Step.waitFor(
              Reason.FOLLOWING,
              "Members %s hold the old cluster's data, with no vote. Set spec.migrateFrom.cutOver to true to hand over.",
              now.ledger().ids(MemberState::joins)));
    }
    return check
        .toAdd()
        .or(
            () ->
                Optional.of(
                    enter(
                        now,
                        MigrationStage.CUTTING_OVER,
                        Reason.CUTTING_OVER,
                        "The cut-over begins.")));
  }

  static Step enter(PlanContext now, MigrationStage stage, Reason reason, String message) {
    return Step.of(reason, message)
        .recording(now.ledger().withMigration(Optional.of(now.migration().withStage(stage))));
  }
}
