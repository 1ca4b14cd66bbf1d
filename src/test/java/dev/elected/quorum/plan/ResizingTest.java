package dev.elected.quorum.plan;

import static dev.elected.quorum.plan.Scenes.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.FailureHistory;
import dev.elected.quorum.Ids;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.PodState.FaultKind;
import dev.elected.quorum.member.PodState.Life;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ResizingTest {
  private final Planner planner = new Planner(RAFT);

  @Test
  void doesNothingToASettledCluster() {
    Step step = planner.next(voters(3), cluster(leader(1), follower(2), follower(3)));

    assertThat(step.reason()).isEqualTo(Reason.SETTLED);
    assertThat(step.waits()).isTrue();
  }

  @Test
  void foundsALargeClusterSmallAndGrowsIt() {
    Step step =
        planner.next(voters(255), new Observation(Ledger.UNFOUNDED, Map.of(), 0, Duration.ZERO));

    assertThat(Layout.of(step.ledger().orElseThrow()).boots())
        .hasSize(7)
        .containsValue(Layout.Boot.FOUND);
  }

  @Test
  void recordsAJoinBeforeItAddsALearner() {
    var seen = cluster(leader(1), follower(2), follower(3));

    Step first = planner.next(voters(5), seen);
    Step second = planner.next(voters(5), after(first, seen));

    assertThat(phaseAfter(first, 4)).contains(Phase.ADDING);
    assertThat(first.action()).isEmpty();
    assertThat(second.action()).containsInstanceOf(Action.Add.class);
  }

  @Test
  void promotesALearnerOnlyOnceItHasCaughtUp() {
    assertThat(planner.next(voters(3), cluster(leader(1), learner(2).farBehind())).reason())
        .isEqualTo(Reason.CATCHING_UP);
    assertThat(planner.next(voters(3), cluster(leader(1), learner(2))).action())
        .containsInstanceOf(Action.Promote.class);
  }

  @Test
  void movesLeadershipBeforeItRemovesTheLeader() {
    var seen = cluster(follower(1), follower(2), leader(3).in(Phase.LEAVING));

    assertThat(planner.next(voters(1), seen).action())
        .contains(new Action.HandOver(id(1), Quorum.in(seen).orElseThrow()));
  }

  @Test
  void keepsThePodUntilTheRemovalHasCommitted() {
    assertThat(
            Layout.of(cluster(leader(1), follower(2), follower(3).in(Phase.LEAVING)).ledger())
                .pods()
                .size())
        .isEqualTo(3);
    assertThat(
            Layout.of(cluster(leader(1), follower(2), follower(3).in(Phase.RETIRED)).ledger())
                .pods()
                .size())
        .isEqualTo(2);
  }

  @Test
  void removesADeadSurplusMemberFirst() {
    Step step =
        planner.next(
            voters(3), cluster(leader(1), follower(2), follower(3), silent(4), follower(5)));

    assertThat(phaseAfter(step, 4)).contains(Phase.LEAVING);
  }

  @Test
  void removesNoMemberThatTheSmallerQuorumWouldNeed() {
    assertThat(planner.next(voters(1), cluster(silent(1), leader(2), follower(3))).reason())
        .isEqualTo(Reason.QUORUM_AT_RISK);
  }

  @Test
  void removesNothingWithoutAQuorum() {
    Step step = planner.next(voters(1), cluster(leader(1), silent(2), silent(3)));

    assertThat(step.waits()).isTrue();
    assertThat(step.message()).contains("no member is added or removed", "[2, 3]");
  }

  @Test
  void replacesADeletedClaimBeforeAShrinkLeavesTheDataOnItAlone() {
    Step step = planner.next(voters(1), cluster(follower(1).withClaimDeleted(), leader(2)));

    assertThat(phaseAfter(step, 1)).contains(Phase.LEAVING);
  }

  @Test
  void changesNothingWithMostDisksGone() {
    var seen =
        cluster(
            silent(1).failing(FaultKind.BLANK_DISK),
            silent(2).failing(FaultKind.BLANK_DISK),
            silent(3).failing(FaultKind.CRASH));

    Step step = planner.next(desired(1, "new"), seen);

    assertThat(step.waits()).isTrue();
    assertThat(step.reason()).isEqualTo(Reason.DISKS_LOST);
  }

  @Test
  void replacesAMemberThatIsDownOnlyWhenToldAfterHowLong() {
    var seen = cluster(leader(1), follower(2), silent(3).downFor(Duration.ofHours(1)));
    var impatient = voters(3).withReplaceAfter(Optional.of(Duration.ofMinutes(5)));

    assertThat(planner.next(voters(3), seen).waits()).isTrue();
    assertThat(phaseAfter(planner.next(impatient, seen), 3)).contains(Phase.LEAVING);
  }

  @Test
  void forgetsAPodOnADeadNodeOnlyIfTheEngineFencesIt() {
    var seen =
        cluster(leader(1), follower(2), silent(3).in(Phase.RETIRED).being(Life.OVERDUE).notReady());

    assertThat(planner.next(voters(3), seen).action())
        .contains(new Action.DeletePod(id(3), "pod3", Action.Manner.FORCE));
    assertThat(new Planner(ZAB).next(voters(3), seen).reason())
        .isEqualTo(Reason.WAITING_FOR_OLD_POD);
  }

  @Property(seed = "1", tries = 300)
  void theBudgetKeepsAQuorumHoweverTheChangeInFlightEnds(
      @ForAll @IntRange(min = 1, max = 254) int voters, @ForAll Phase changing) {
    List<MemberState> states =
        new ArrayList<>(
            Ids.upTo(voters).stream().map(id -> MemberState.of(id, Phase.VOTING)).toList());
    states.add(MemberState.of(id(voters + 1), changing));
    Layout layout = Layout.of(Ledger.UNFOUNDED.withMembers(states));
    int evictions = layout.boots().size() - layout.minAvailable();

    if (states.get(voters).mayStart()) {
      assertThat(voters + 1 - evictions).isGreaterThan((voters + 1) / 2);
    }
    if (!states.get(voters).votes()) {
      assertThat(voters - evictions).isGreaterThan(voters / 2);
    }
  }

  @Test
  void givesUpOnAJoinerThatReceivesNothingAndWaitsTwiceAsLongForTheNext() {
    assertThat(whileJoining(50, 0)).isEqualTo(Reason.ADDING_MEMBER);
    assertThat(whileJoining(70, 0)).isEqualTo(Reason.REMOVING_MEMBER);
    assertThat(whileJoining(110, 1)).isEqualTo(Reason.ADDING_MEMBER);
    assertThat(whileJoining(130, 1)).isEqualTo(Reason.REMOVING_MEMBER);
  }

  private static Reason whileJoining(int seconds, int failedJoins) {
    Duration waited = Duration.ofSeconds(seconds);
    var joiner = silent(4).in(MemberState.Phase.JOINING).startedAgo(waited).downFor(waited);
    return new Planner(Scenes.RAFT)
        .next(
            voters(4),
            cluster(leader(1), follower(2), follower(3), joiner)
                .withFailures(
                    new FailureHistory(Duration.ZERO, Duration.ZERO, failedJoins, Map.of())))
        .reason();
  }
}
