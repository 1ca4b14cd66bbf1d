package dev.elected.quorum.plan;

import static dev.elected.quorum.ledger.MemberState.Type.EXTERNAL;
import static dev.elected.quorum.ledger.MemberState.Type.SPARE;
import static dev.elected.quorum.plan.Scenes.RAFT;
import static dev.elected.quorum.plan.Scenes.after;
import static dev.elected.quorum.plan.Scenes.cluster;
import static dev.elected.quorum.plan.Scenes.desired;
import static dev.elected.quorum.plan.Scenes.follower;
import static dev.elected.quorum.plan.Scenes.id;
import static dev.elected.quorum.plan.Scenes.leader;
import static dev.elected.quorum.plan.Scenes.phaseAfter;
import static dev.elected.quorum.plan.Scenes.silent;
import static dev.elected.quorum.plan.Scenes.voters;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.LogDisks;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.member.Placement;
import dev.elected.quorum.member.PodState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MovesTest {
  private final Planner planner = new Planner(RAFT);

  private List<MemberId> leaving(Observation seen) {
    return planner
        .next(voters(3), seen)
        .ledger()
        .orElseThrow()
        .ids(state -> state.phase() == Phase.LEAVING);
  }

  @Test
  void addsASpareBesideTheFollowerThatGoesFirst() {
    var seen = cluster(leader(1).onOldStorage(), follower(2).onOldStorage(), follower(3));
    Step step = planner.next(voters(3), seen);

    assertThat(step.ledger().orElseThrow().spare())
        .contains(MemberState.of(id(4), SPARE, Phase.ADDING));
    assertThat(planner.placement(voters(3), after(step, seen)).flatMap(Placement::relieves))
        .contains(id(2));
  }

  @Test
  void needsNoSpareForAMemberThatStaysDown() {
    assertThat(
            leaving(
                cluster(
                    leader(1),
                    silent(2).downFor(Duration.ofMinutes(1)).toBeReplaced(),
                    follower(3))))
        .containsExactly(id(2));
  }

  @Test
  void takesNoMemberForDeadThatIsRestarting() {
    var seen =
        cluster(
            leader(1),
            silent(2).notReady().downFor(Duration.ofSeconds(20)).toBeReplaced(),
            follower(3));
    assertThat(planner.next(voters(3), seen).reason()).isEqualTo(Reason.MEMBER_UNREACHABLE);
  }

  @Test
  void keepsTheOldMemberUntilTheSpareIsReady() {
    var seen =
        cluster(
            leader(1), follower(2).onOldStorage(), follower(3), follower(4).as(SPARE).notReady());
    assertThat(planner.next(voters(3), seen).waits()).isTrue();
  }

  @Test
  void keepsTheSpareWhileAMemberIsDown() {
    var seen = cluster(leader(1), silent(2), follower(3), follower(4).as(SPARE));
    assertThat(planner.next(voters(3), seen).waits()).isTrue();
  }

  @Test
  void movesTheMemberThatSharesItsNodeOrElseItsZone() {
    assertThat(
            leaving(
                cluster(
                    leader(1).onNode("a"),
                    follower(2).onNode("b").onOldStorage(),
                    follower(3).onNode("c").onOldStorage(),
                    follower(4).as(SPARE).onNode("c"))))
        .containsExactly(id(3));
    assertThat(
            leaving(
                cluster(
                    leader(1).inZone("a"),
                    follower(2).inZone("b").onOldStorage(),
                    follower(3).inZone("c").onOldStorage(),
                    follower(4).as(SPARE).inZone("c"))))
        .containsExactly(id(3));
  }

  /**
   * A fresh one could land in the same place for ever, so each stands in for one member at least.
   */
  @Test
  void changesASpareThatSharesItsNodeWithAMovedMemberOnlyOnceItHasServed() {
    var seen =
        cluster(
            leader(1).onNode("a"),
            follower(2).onNode("b").onOldStorage(),
            follower(3).onNode("c"),
            follower(4).as(SPARE).onNode("a"));
    assertThat(leaving(seen)).containsExactly(id(2));
    assertThat(leaving(seen.with(seen.ledger().withSpareHasServed(true)))).containsExactly(id(4));
  }

  @Test
  void movesNoMemberOnTheWordOfASpareWithOtherStorage() {
    assertThat(
            leaving(
                cluster(
                    leader(1),
                    follower(2).onOldStorage(),
                    follower(3),
                    follower(4).as(SPARE).onOldStorage())))
        .containsExactly(id(4));
  }

  @Test
  void movesAMemberOutOfTurnThatCannotStartButNotOneThatIsLoading() {
    var down = silent(2).onOldStorage().downFor(Duration.ofSeconds(40));
    var spare = follower(4).as(SPARE).onNode("a");
    var beside = follower(3).onOldStorage().onNode("a");
    assertThat(
            leaving(
                cluster(leader(1), down.unschedulable("no node has its volume"), beside, spare)))
        .containsExactly(id(2));
    var loading = silent(2).onOldStorage().downFor(Duration.ofSeconds(40)).notReady();
    assertThat(planner.next(voters(3), cluster(leader(1), loading, beside, spare)).waits())
        .isTrue();
  }

  @Test
  void givesUpASpareThatKeepsAMemberFromItsNode() {
    var seen =
        cluster(
            leader(1),
            silent(2).unschedulable("didn't match pod anti-affinity rules"),
            follower(3),
            follower(4).as(SPARE));
    assertThat(leaving(seen)).containsExactly(id(4));
  }

  @Test
  void givesPodsALogVolumeOnlyOnceEachHasAClaimAndTakesItBackOnARevert() {
    var log = voters(3).withLogDisk(true);
    var spareAlone = new LogDisks(List.of(id(4)), false);
    var early =
        cluster(
            leader(1).withLogClaim(),
            follower(2),
            follower(3),
            Scenes.learner(4).as(SPARE).withLogClaim());
    var claimed =
        cluster(
            leader(1).withLogClaim().onOldStorage(),
            follower(2).withLogClaim(),
            follower(3).withLogClaim(),
            Scenes.learner(4).as(SPARE).withLogClaim());
    claimed = claimed.with(claimed.ledger().with(spareAlone));

    assertThat(planner.next(log, early.with(early.ledger().with(spareAlone))).waits()).isTrue();
    var attached = after(planner.next(log, claimed), claimed);
    assertThat(attached.ledger().logDisks().inTemplate()).isTrue();
    assertThat(after(planner.next(voters(3), attached), attached).ledger().logDisks())
        .isEqualTo(spareAlone);
  }

  @Test
  void makesTheSparesPodAgainIfItHasNoLogVolumeOnceNoOtherPodIsToBeMade() {
    var log = voters(3).withLogDisk(true);
    var spareAlone = new LogDisks(List.of(id(4)), false);
    var spare = silent(4).as(SPARE).in(Phase.JOINING).failing(PodState.FaultKind.CRASH);
    var whole = cluster(leader(1).onOldStorage(), follower(2), follower(3), spare);
    whole = whole.with(whole.ledger().with(spareAlone));
    var stopping = follower(3).being(PodState.Life.TERMINATING);
    var busy = cluster(leader(1).onOldStorage(), follower(2), stopping, spare).with(whole.ledger());

    assertThat(planner.next(log, busy).waits()).isTrue();
    assertThat(planner.placement(log, whole).map(Placement::member)).contains(id(4));
    assertThat(planner.next(log, whole).action())
        .contains(new Action.DeletePod(id(4), "pod4", Action.Manner.DELETE));
  }

  @Test
  void keepsASpareAsAMemberIfTheClusterGrows() {
    var seen = cluster(leader(1), follower(2), follower(3), follower(4).as(SPARE));
    assertThat(planner.next(voters(4), after(planner.next(voters(4), seen), seen)).reason())
        .isEqualTo(Reason.SETTLED);
  }

  @Test
  void saysSoIfNoIdIsLeftForASpare() {
    var seen = cluster(leader(1), follower(2).onOldStorage(), follower(3));
    assertThat(planner.next(voters(3).withSpare(Optional.empty()), seen).reason())
        .isEqualTo(Reason.NO_ROOM_FOR_SPARE);
  }

  @Test
  void countsMembersThatItDoesNotRunAndNeverTouchesThem() {
    var own = new MemberRange(id(11), 2);
    var seen = cluster(leader(1).as(EXTERNAL), follower(2).as(EXTERNAL), follower(11).on("new"));
    seen = seen.with(seen.ledger().withFirstId(id(11)).withGoodRevision("new"));

    assertThat(phaseAfter(planner.next(desired(2, "new").withMembers(own), seen), 12))
        .contains(Phase.ADDING);
    assertThat(
            planner.next(desired(1, "new").withMembers(new MemberRange(id(11), 1)), seen).waits())
        .isTrue();
    assertThat(Layout.of(seen.ledger()).pods().ids()).containsExactly(id(11));
    assertThat(Layout.of(seen.ledger()).boots()).containsOnlyKeys(id(11));
  }
}
