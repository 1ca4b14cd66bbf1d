package dev.elected.group;

import static dev.elected.candidacy.Fixtures.group;
import static dev.elected.candidacy.Fixtures.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.candidacy.Field;
import dev.elected.candidacy.Finding;
import dev.elected.candidacy.Fixtures;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.History.Answer;
import dev.elected.election.History.Demotion;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Member;
import dev.elected.election.Seat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuccessionTest {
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
    Field field = field(group("spec: {demote: " + HOOK + "}"), A_TERMINATING, B);
    Set<Demotion> owed = Set.of(new Demotion("a_u", 1));
    LeaderRecord waiting = new Succession(field, Map.of(), Set.of(), Set.of()).after(LED_BY_A);
    assertThat(waiting.seat().vacant()).isTrue();

    LeaderRecord told = new Succession(field, Map.of(), owed, Set.of()).after(waiting);
    assertThat(told.seat().holder()).isEqualTo("b_u");
    assertThat(told.history().demotions()).isEmpty();

    LeaderRecord unreached = new Succession(field, Map.of(), Set.of(), owed).after(waiting);
    assertThat(unreached.seat().holder()).isEqualTo("b_u");
    assertThat(unreached.history().demotions()).containsAll(owed);
  }

  @Test
  void eachTryHasATermOfItsOwn() {
    Field field = field(group("spec: {promote: " + HOOK + "}"), A, B);
    var firstFailed =
        new Succession(field, Map.of(1L, Finding.failed("timed out")), Set.of(), Set.of());
    LeaderRecord second = firstFailed.after(quiet(field.group(), A, B).after(LeaderRecord.BLANK));
    assertThat(second.term()).isEqualTo(2);
    assertThat(second.seat().holder()).isEqualTo("b_u");
    assertThat(firstFailed.after(second).seat().prepared()).isFalse();
    assertThat(second.history().leaders()).isEmpty();
  }

  @Test
  void aSwitchoverRunsOnceEvenAgainstAPriority() {
    Succession asked = quiet(group("metadata: {annotations: {elected.dev/switchover: t}}"), A, B);
    LeaderRecord moved = asked.after(LED_BY_A);
    assertThat(moved.seat().holder()).isEqualTo("b_u");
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
    assertThat(probed(group(""), A_TERMINATING, rounds).after(LED_BY_A).seat().holder())
        .isEqualTo(holder);
  }

  @ParameterizedTest
  @CsvSource({"+++ ++., ''", "+++ ++. ++., ''", "+++ ++. ++. +++, c_u", "+++ ++. ++. ++., b_u"})
  void theTargetOfASwitchoverIsPassedOverOnlyOnceUnfit(String rounds, String holder) {
    LeaderRecord vacated = LED_BY_A.with(Seat.VACANT).with(LED_BY_A.history().withSuccessor("c_u"));
    assertThat(probed(group(""), A_TERMINATING, rounds).after(vacated).seat().holder())
        .isEqualTo(holder);
  }

  @Test
  void aSwitchoverIsRefusedOnlyAfterItsTargetsSecondSilence() {
    Group asked = group("metadata: {annotations: {elected.dev/switchover: 't,pod=c'}}");
    assertThat(probed(asked, A, "+++ ++.").after(LED_BY_A).history().answers()).isEmpty();
    assertThat(probed(asked, A, "+++ ++. +++").after(LED_BY_A).seat().holder()).isEqualTo("c_u");
    assertThat(probed(asked, A, "+++ ++. ++.").after(LED_BY_A).history().answers())
        .extracting(Answer::message)
        .containsExactly("c fails its probe: no answer.");
  }

  @Test
  void aMalformedSwitchoverIsRefusedAndMovesNothing() {
    LeaderRecord after =
        quiet(group("metadata: {annotations: {elected.dev/switchover: 't,to=b'}}"), A, B)
            .after(LED_BY_A);
    assertThat(after.seat()).isEqualTo(LED_BY_A.seat());
    assertThat(after.history().answers().get(0).message()).contains("to=b");
  }

  @Test
  void aRewoundRecordTakesItsLeaderTermAndIdsFromThePods() {
    String marks =
        "metadata: {labels: {role.elected.dev/g: %s, id.elected.dev/g: '%d'}, annotations: {term.elected.dev/g: '9'}}";
    List<GroupPod> pods =
        List.of(pod("a", marks.formatted("follower", 7)), pod("b", marks.formatted("leader", 1)));
    LeaderRecord recovered = Recovery.of(LED_BY_A, group("status: {term: 8}"), pods);
    assertThat(recovered.term()).isEqualTo(9);
    assertThat(recovered.seat().holder()).isEqualTo("b_u");
    assertThat(recovered.roster()).extracting(Member::id).containsExactly(1, 7);
    assertThat(Recovery.of(LED_BY_A, group("status: {term: 10}"), pods).seat().vacant()).isTrue();
  }

  private static Succession quiet(Group group, GroupPod... pods) {
    return new Succession(field(group, pods), Map.of(), Set.of(), Set.of());
  }

  /** Among {@code a}, then b, which has the higher priority, and c. */
  private static Succession probed(Group group, GroupPod a, String rounds) {
    List<GroupPod> pods =
        List.of(a, pod("b", "metadata: {annotations: {elected.dev/priority: '2'}}"), pod("c"));
    var field = new Field(group, pods, Fixtures.checkup(pods, rounds).of(pods), 1000);
    return new Succession(field, Map.of(), Set.of(), Set.of());
  }

  private static Field field(Group group, GroupPod... pods) {
    return new Field(group, List.of(pods), Map.of(), 1000);
  }
}
