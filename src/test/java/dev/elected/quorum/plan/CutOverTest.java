package dev.elected.quorum.plan;

import static dev.elected.quorum.ledger.MemberState.Type.EXTERNAL;
import static dev.elected.quorum.plan.Scenes.ZAB;
import static dev.elected.quorum.plan.Scenes.after;
import static dev.elected.quorum.plan.Scenes.cluster;
import static dev.elected.quorum.plan.Scenes.follower;
import static dev.elected.quorum.plan.Scenes.id;
import static dev.elected.quorum.plan.Scenes.leader;
import static dev.elected.quorum.plan.Scenes.learner;
import static dev.elected.quorum.plan.Scenes.phaseAfter;
import static dev.elected.quorum.plan.Scenes.silent;
import static dev.elected.quorum.plan.Scenes.voters;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Observation;
import dev.elected.quorum.SourceState;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.MigrationStage;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.plan.Scenes.Draft;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The old members are 1 to 3, and the new ones 4 to 6. */
class CutOverTest {
  private static Observation migrating(MigrationStage stage, Draft... members) {
    Observation seen = cluster(members);
    List<OldMember> old =
        Stream.of(1, 2, 3)
            .map(id -> new OldMember(id(id), "old-" + (id - 1), "host" + id, "entry" + id, ""))
            .toList();
    var migration = new Migration(stage, "old", "uid", old, List.of(2181), List.of(2888), true);
    return seen.with(seen.ledger().withFirstId(id(4)).withMigration(Optional.of(migration)));
  }

  private static Observation noNewVoter(MigrationStage stage) {
    return migrating(
        stage,
        follower(1).as(EXTERNAL),
        follower(2).as(EXTERNAL),
        leader(3).as(EXTERNAL),
        learner(4),
        learner(5),
        learner(6));
  }

  private static Observation oneNewVoter(Draft second) {
    return migrating(
        MigrationStage.CUTTING_OVER,
        follower(1).as(EXTERNAL),
        second.as(EXTERNAL),
        leader(3).as(EXTERNAL),
        follower(4),
        learner(5),
        learner(6));
  }

  private static Step next(Observation seen, boolean cutOver) {
    return new Planner(ZAB)
        .next(voters(3).withMembers(new MemberRange(id(4), 3)).withCutOver(cutOver), seen);
  }

  private static Step next(Observation seen) {
    return next(seen, true);
  }

  @Test
  void givesNoVoteUntilAsked() {
    Step step = next(noNewVoter(MigrationStage.FOLLOWING), false);

    assertThat(step.reason()).isEqualTo(Reason.FOLLOWING);
    assertThat(step.waits()).isTrue();
  }

  @Test
  void recordsTheCutOverBeforeItActs() {
    Step step = next(noNewVoter(MigrationStage.FOLLOWING));

    assertThat(step.action()).isEmpty();
    assertThat(step.ledger().orElseThrow().migration().orElseThrow().isCommitted()).isTrue();
  }

  @Test
  void givesTheFirstVoteOnlyBehindTheFenceAndOnceTheNamesHaveMoved() {
    Observation seen = noNewVoter(MigrationStage.CUTTING_OVER);

    assertThat(next(seen.withSource(SourceState.NONE.withFenced(false))).waits()).isTrue();
    assertThat(next(seen.withSource(SourceState.NONE.withNamesSettled(false))).waits()).isTrue();
    assertThat(next(seen).action()).containsInstanceOf(Action.Promote.class);
  }

  @Test
  void goesOnWhenCutOverIsTakenBack() {
    assertThat(next(noNewVoter(MigrationStage.CUTTING_OVER), false).action())
        .containsInstanceOf(Action.Promote.class);
  }

  @Test
  void retiresTheHighestFollowerAndStopsItFirst() {
    Observation seen = oneNewVoter(follower(2));
    Step step = next(seen);

    assertThat(phaseAfter(step, 2)).contains(Phase.LEAVING);
    assertThat(next(after(step, seen)).action()).contains(new Action.StopOldPod(id(2), "pod2"));
  }

  @Test
  void removesAnOldMemberOnlyOnceItsPodIsHeld() {
    Observation silent = oneNewVoter(silent(2).in(Phase.LEAVING));

    assertThat(next(silent).action()).containsInstanceOf(Action.StopOldPod.class);
    assertThat(next(silent.withSource(SourceState.NONE.withHeld(Set.of(id(2))))).action())
        .containsInstanceOf(Action.Remove.class);
  }

  @Test
  void saysSoWhenAnOldPodIsNotKnownToHaveStopped() {
    Step step = next(oneNewVoter(silent(2).in(Phase.LEAVING).being(PodState.Life.OVERDUE)));

    assertThat(step.reason()).isEqualTo(Reason.WAITING_FOR_OLD_POD);
    assertThat(step.waits()).isTrue();
  }

  @Test
  void keepsAnOldMemberThatTheQuorumNeedsAfterAll() {
    Observation seen =
        migrating(
            MigrationStage.CUTTING_OVER,
            silent(1).as(EXTERNAL).notReady(),
            follower(2).as(EXTERNAL).in(Phase.LEAVING),
            leader(3).as(EXTERNAL),
            follower(4),
            learner(5),
            learner(6));

    assertThat(phaseAfter(next(seen), 2)).contains(Phase.VOTING);
  }

  @Test
  void letsAnOldVoterStartAgainButNotWithoutItsData() {
    SourceState held = SourceState.NONE.withHeld(Set.of(id(2)));
    Observation seen = oneNewVoter(silent(2));

    assertThat(next(seen.withSource(held)).action())
        .contains(new Action.ReleaseOldPod(id(2), "pod2"));
    assertThat(phaseAfter(next(seen.withSource(held.withDiskless(Set.of(id(2))))), 2))
        .contains(Phase.LEAVING);
  }
}
