package dev.elected.quorum.plan;

import static dev.elected.quorum.plan.Scenes.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.DesiredState;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Ledger.Restart;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.member.PodState.FaultKind;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RolloutTest {
  private static final DesiredState NEW = desired(3, "new");

  private final Planner planner = new Planner(RAFT);

  private Optional<MemberId> nextToRestart(Observation seen) {
    return planner.next(NEW, seen).ledger().flatMap(Ledger::restart).map(Restart::member);
  }

  private static Observation afterRestartOf(int id, Observation seen) {
    return seen.with(
        seen.ledger().withRestart(Optional.of(new Restart(id(id), "gone", "new", true))));
  }

  @Test
  void restartsAMemberThatIsDownFirstAndTheLeaderLast() {
    assertThat(nextToRestart(cluster(leader(1), follower(2), silent(3)))).contains(id(3));
    assertThat(nextToRestart(cluster(leader(1), follower(2).on("new"), follower(3))))
        .contains(id(3));
    assertThat(nextToRestart(cluster(leader(1), follower(2).on("new"), follower(3).on("new"))))
        .contains(id(1));
  }

  @Test
  void givesTheNewTemplateOnlyToThePodThatIsBeingRemade() {
    var seen = cluster(leader(1), follower(2), follower(3));

    Step recorded = planner.next(NEW, seen);

    assertThat(Layout.of(recorded.ledger().orElseThrow()).revision()).isEqualTo("new");
    assertThat(planner.next(NEW, after(recorded, seen)).action())
        .contains(new Action.DeletePod(id(2), "pod2", Action.Manner.EVICT));
    assertThat(Layout.of(afterRestartOf(2, seen).ledger()).revision()).isEqualTo("old");
  }

  @Test
  void spacesRestartsByMinReady() {
    var seen =
        afterRestartOf(
            2,
            cluster(leader(1), follower(2).on("new").readyFor(Duration.ofSeconds(9)), follower(3)));

    assertThat(planner.next(NEW, seen).waits()).isTrue();
  }

  @Test
  void stopsAtTheMemberThatTheRevisionBreaksHoweverLongItTakes() {
    var broken = silent(2).on("new").failing(FaultKind.NOT_RUN).downFor(Duration.ofDays(9));
    var seen = afterRestartOf(2, cluster(leader(1), broken, follower(3), follower(4), follower(5)));

    Step step =
        planner.next(desired(5, "new").withReplaceAfter(Optional.of(Duration.ofSeconds(1))), seen);

    assertThat(step.waits()).isTrue();
    assertThat(step.message()).isEqualTo("Member 2 cannot start: it is broken.");
  }

  @Test
  void givesTheBrokenMemberItsOldRevisionBackWhenTheQuorumNeedsIt() {
    var seen =
        afterRestartOf(
            2, cluster(silent(1), silent(2).on("new").failing(FaultKind.CRASH), silent(3)));

    assertThat(planner.next(NEW, seen).action())
        .contains(new Action.DeletePod(id(2), "pod2", Action.Manner.DELETE));
  }

  @Test
  void leavesTheBrokenMemberOnTrialWhileTheOthersAnswerFromBeforeAndAfterAnElection() {
    var seen =
        afterRestartOf(
            2, cluster(leader(1), silent(2).on("new").failing(FaultKind.CRASH), silent(3)));

    assertThat(planner.next(NEW, seen.withLeaderlessFor(Duration.ofSeconds(12))).action())
        .isEmpty();
    assertThat(planner.next(NEW, seen.withLeaderlessFor(Duration.ofSeconds(30))).action())
        .contains(new Action.DeletePod(id(2), "pod2", Action.Manner.DELETE));
  }

  @Test
  void putsNoSecondMemberOnTrialBecauseItsPodIsBeingRemade() {
    Duration young = Duration.ofSeconds(5);
    var broken = silent(2).on("new").failing(FaultKind.CRASH);
    assertThat(
            planner
                .next(
                    NEW, afterRestartOf(2, cluster(leader(1), broken, silent(3).startedAgo(young))))
                .action())
        .isEmpty();
    assertThat(nextToRestart(cluster(leader(1), follower(2), silent(3).startedAgo(young))))
        .isEmpty();
    assertThat(
            nextToRestart(
                cluster(
                    leader(1),
                    follower(2),
                    silent(3).startedAgo(young).downFor(Duration.ofMinutes(1)))))
        .contains(id(3));
  }

  @Test
  void withoutAQuorumSparesASoundMemberWhileAPeerIsOnItsWayBack() {
    var sound = silent(2).notReady();
    var slow = silent(3).startedAgo(Duration.ofSeconds(40));
    var rescued = silent(1).on("new").notReady().being(PodState.Life.TERMINATING);

    assertThat(longUnobserved(rescued, sound, silent(3).notReady()).waits()).isTrue();
    assertThat(longUnobserved(silent(1).notReady(), sound, slow).waits()).isTrue();
    assertThat(longUnobserved(silent(1).notReady(), sound, silent(3).notReady()).ledger())
        .as("once all have had their time")
        .hasValueSatisfying(ledger -> assertThat(ledger.restart()).isPresent());
  }

  @Test
  void restartsOneMemberThatItCannotReachOnlyWhileTheOtherPodsAreReady() {
    assertThat(longUnobserved(silent(1), silent(2), silent(3)).ledger().orElseThrow().restart())
        .isPresent();
    assertThat(longUnobserved(silent(1).on("new"), silent(2), silent(3)).waits())
        .as("after one that stayed silent")
        .isTrue();
    assertThat(longUnobserved(silent(1), silent(2), silent(3).being(PodState.Life.OVERDUE)).waits())
        .isTrue();
    assertThat(
            longUnobserved(
                    silent(1),
                    silent(2),
                    silent(3),
                    silent(4).in(MemberState.Phase.LEAVING).being(PodState.Life.OVERDUE))
                .waits())
        .as("while a dead member may still count")
        .isTrue();
  }

  private Step longUnobserved(Scenes.Draft... members) {
    var seen = cluster(members);
    return planner.next(
        NEW, new Observation(seen.ledger(), seen.members(), 0, Duration.ofHours(1)));
  }

  @Test
  void namesABrokenSidecarAndRestartsThatPodFirstOnARevert() {
    var seen =
        afterRestartOf(
            3, cluster(leader(1), follower(2), follower(3).on("new").failing(FaultKind.SIDECAR)));
    assertThat(planner.next(NEW, seen).reason()).isEqualTo(Reason.MEMBER_CANNOT_START);

    DesiredState corrected = desired(3, "newer");
    seen = after(planner.next(corrected, seen), seen);
    seen = after(planner.next(corrected, seen), seen);

    assertThat(planner.next(corrected, seen).action())
        .contains(new Action.DeletePod(id(3), "pod3", Action.Manner.DELETE));
  }

  @Test
  void restartsAClusterOfOneWithAWarning() {
    assertThat(planner.next(desired(1, "new"), cluster(leader(1))).pausesCluster()).isTrue();
    assertThat(planner.next(NEW, cluster(leader(1), follower(2), follower(3))).pausesCluster())
        .isFalse();
  }

  @Test
  void neverRestartsAPodThatAloneKeepsADeletedClaimAlive() {
    Ledger next =
        planner
            .next(desired(1, "new"), cluster(leader(1).withClaimDeleted()))
            .ledger()
            .orElseThrow();
    assertThat(next.restart()).isEmpty();
    assertThat(next.spare()).isPresent();
  }

  @Test
  void handsOverFromALeaderThatIsBeingDrained() {
    var seen = cluster(leader(1).being(PodState.Life.TERMINATING), follower(2), follower(3));

    assertThat(planner.next(voters(3), seen).action()).containsInstanceOf(Action.HandOver.class);
  }
}
