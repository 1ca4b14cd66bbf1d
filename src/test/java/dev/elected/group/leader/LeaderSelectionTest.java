package dev.elected.group.leader;

import static dev.elected.candidacy.Fixtures.group;
import static dev.elected.candidacy.Fixtures.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Fixtures;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.Demotion;
import dev.elected.election.ElectionHistory.Answer;
import dev.elected.election.Holder;
import dev.elected.election.LeaderRecord;
import dev.elected.election.RosterEntry;
import dev.elected.group.model.RecordRebuild;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaderSelectionTest {
  private static final String HOOK = "{httpPost: {path: /, port: 80, scheme: HTTP}}";
  private static final GroupPod A =
      pod("a", "metadata: {annotations: {elected.dev/priority: '2'}}");
  private static final GroupPod A_TERMINATING = pod("a", "metadata: {deletionTimestamp: now}");
  private static final GroupPod B = pod("b");
  private static final LeaderRecord LED_BY_A = quiet(group(""), A, B).after(LeaderRecord.BLANK);

  @Test
  void aSettledRecordStaysAsItIs() {
    assertThat(quiet(group(""), A, B).after(LED_BY_A)).isEqualTo(LED_BY_A);
  }

  @Test
  void theNextWaitsForTheDemoteHookUnlessThePodCannotBeReached() {
    Candidates candidates = candidates(group("spec: {demote: " + HOOK + "}"), A_TERMINATING, B);
    Demotion owed = Demotion.of("a_u", 1);
    LeaderRecord waiting = new LeaderSelection(candidates, Map.of(), Map.of()).after(LED_BY_A);
    assertThat(waiting.holder().vacant()).isTrue();

    LeaderRecord told =
        new LeaderSelection(
                candidates,
                Map.of(),
                Map.of(owed, new LeaderSelection.DemoteCall(CallResult.PASSED, false)))
            .after(waiting);
    assertThat(told.holder().identity()).isEqualTo("b_u");
    assertThat(told.history().demotions()).isEmpty();

    LeaderRecord unreached =
        new LeaderSelection(
                candidates,
                Map.of(),
                Map.of(owed, new LeaderSelection.DemoteCall(CallResult.silent(), false)))
            .after(waiting);
    assertThat(unreached.holder().identity()).isEqualTo("b_u");
    assertThat(unreached.history().demotions()).contains(owed);
  }

  @Test
  void eachTryHasATermOfItsOwn() {
    Candidates candidates = candidates(group("spec: {promote: " + HOOK + "}"), A, B);
    var firstFailed =
        new LeaderSelection(candidates, Map.of(1L, CallResult.failed("timed out")), Map.of());
    LeaderRecord second =
        firstFailed.after(quiet(candidates.group(), A, B).after(LeaderRecord.BLANK));
    assertThat(second.term()).isEqualTo(2);
    assertThat(second.holder().identity()).isEqualTo("b_u");
    assertThat(firstFailed.after(second).holder().prepared()).isFalse();
    assertThat(second.history().leaders()).isEmpty();
  }

  @Test
  void aSwitchoverRunsOnceEvenAgainstAPriority() {
    LeaderSelection asked =
        quiet(group("metadata: {annotations: {elected.dev/switchover: t}}"), A, B);
    LeaderRecord moved = asked.after(LED_BY_A);
    assertThat(moved.holder().identity()).isEqualTo("b_u");
    assertThat(asked.after(moved)).isEqualTo(moved);
  }

  @ParameterizedTest
  @CsvSource({
    "+++ +.+, ''",
    "+++ ..+, ''",
    "+++ +.+ +++, b_u",
    "+++ +.+ +.+, c_u",
    "+++ ..+ ..+, c_u",
    "+++ +x+, c_u",
    "+++ ++., b_u"
  })
  void theBestIsPassedOverOnlyAfterASecondSilence(String rounds, String holder) {
    assertThat(probed(group(""), A_TERMINATING, rounds).after(LED_BY_A).holder().identity())
        .isEqualTo(holder);
  }

  @ParameterizedTest
  @CsvSource({"+++ ++., ''", "+++ ++. ++., ''", "+++ ++. ++. +++, c_u", "+++ ++. ++. ++., b_u"})
  void theTargetOfASwitchoverIsPassedOverOnlyOnceUnfit(String rounds, String holder) {
    LeaderRecord vacated =
        LED_BY_A.withHolder(Holder.VACANT).withHistory(LED_BY_A.history().withSuccessor("c_u"));
    assertThat(probed(group(""), A_TERMINATING, rounds).after(vacated).holder().identity())
        .isEqualTo(holder);
  }

  @Test
  void aSwitchoverIsRefusedOnlyAfterItsTargetsSecondSilence() {
    Group asked = group("metadata: {annotations: {elected.dev/switchover: 't,pod=c'}}");
    assertThat(probed(asked, A, "+++ ++.").after(LED_BY_A).history().answers()).isEmpty();
    assertThat(probed(asked, A, "+++ ++. +++").after(LED_BY_A).holder().identity())
        .isEqualTo("c_u");
    assertThat(probed(asked, A, "+++ ++. ++.").after(LED_BY_A).history().answers())
        .extracting(Answer::message)
        .containsExactly("c fails its probe: no answer.");
  }

  @Test
  void aMalformedSwitchoverIsRefusedAndMovesNothing() {
    LeaderRecord after =
        quiet(group("metadata: {annotations: {elected.dev/switchover: 't,to=b'}}"), A, B)
            .after(LED_BY_A);
    assertThat(after.holder()).isEqualTo(LED_BY_A.holder());
    assertThat(after.history().answers().get(0).message()).contains("to=b");
  }

  @Test
  void aRewoundRecordTakesItsLeaderTermAndIdsFromThePods() {
    String marks =
        "metadata: {labels: {role.elected.dev/g: %s, id.elected.dev/g: '%d'}, annotations: {term.elected.dev/g: '9'}}";
    List<GroupPod> pods =
        List.of(pod("a", marks.formatted("follower", 7)), pod("b", marks.formatted("leader", 1)));
    LeaderRecord recovered = RecordRebuild.of(LED_BY_A, group("status: {term: 8}"), pods);
    assertThat(recovered.term()).isEqualTo(9);
    assertThat(recovered.holder().identity()).isEqualTo("b_u");
    assertThat(recovered.roster()).extracting(RosterEntry::id).containsExactly(1, 7);
    assertThat(RecordRebuild.of(LED_BY_A, group("status: {term: 10}"), pods).holder().vacant())
        .isTrue();
  }

  private static LeaderSelection quiet(Group group, GroupPod... pods) {
    return new LeaderSelection(candidates(group, pods), Map.of(), Map.of());
  }

  /** Among {@code a}, then b, which has the higher priority, and c. */
  private static LeaderSelection probed(Group group, GroupPod a, String rounds) {
    List<GroupPod> pods =
        List.of(a, pod("b", "metadata: {annotations: {elected.dev/priority: '2'}}"), pod("c"));
    var candidates =
        new Candidates(group, pods, Fixtures.probeResults(pods, rounds).of(pods), 1000);
    return new LeaderSelection(candidates, Map.of(), Map.of());
  }

  private static Candidates candidates(Group group, GroupPod... pods) {
    return new Candidates(group, List.of(pods), Map.of(), 1000);
  }
}
