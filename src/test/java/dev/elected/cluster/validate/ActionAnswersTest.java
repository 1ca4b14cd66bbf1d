package dev.elected.cluster.validate;

import static dev.elected.quorum.plan.Scenes.follower;
import static dev.elected.quorum.plan.Scenes.leader;
import static dev.elected.quorum.plan.Scenes.silent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.Specs;
import dev.elected.quorum.Observation;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.Replacement;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.plan.Scenes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActionAnswersTest {
  private final Observation seen = Scenes.cluster(leader(1), follower(2), silent(3));
  private final ActionAnswers none =
      new ActionAnswers(
          ClusterRecord.unfounded("id")
              .with(seen.ledger())
              .with(new ClusterRecord.Accepted(1, Specs.spec(""), "old", "")),
          List.of());

  private ActionAnswers answer(ActionAnswers before, String engine, String action, String value) {
    return before.answer(
        Specs.snapshot("engine: " + engine, Map.of("elected.dev/" + action, value)), seen);
  }

  @Test
  void runsATokenOnce() {
    ActionAnswers once = answer(none, "etcd", "restart", "monday");

    assertThat(once.record().restartToken()).isNotEmpty();
    assertThat(answer(once, "etcd", "restart", "monday")).isEqualTo(once);
    assertThat(answer(once, "etcd", "restart", "tuesday").record().restartToken())
        .isNotEqualTo(once.record().restartToken());
  }

  @Test
  void condemnsTheMemberOfThisVeryCluster() {
    ActionAnswers answered =
        answer(none, "etcd", "replace", "t, member=3, uid=resource-uid, incarnation=1");

    assertThat(answered.record().ledger().ids(MemberState::markedForReplacement))
        .containsExactly(new MemberId(3));
    assertThat(answered.record().ledger().replacements())
        .as("one that is down waits for no spare")
        .containsExactly(new Replacement(new MemberId(3), Optional.empty(), false));
  }

  @Test
  void takesANodeAsItIsPastedAndForgetsItWithTheAnnotation() {
    ActionAnswers asked =
        answer(
            none,
            "etcd",
            "replace",
            "t,member=2,uid=resource-uid,incarnation=1, node = node/Worker-7.eu");
    assertThat(asked.record().ledger().destinationOf(new MemberId(2))).contains("worker-7.eu");

    ActionAnswers withdrawn = asked.answer(Specs.snapshot("", Map.of()), seen);
    assertThat(withdrawn.record()).isEqualTo(none.record());
    assertThat(withdrawn.answers().get(0).message()).startsWith("Withdrawn");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "etcd|replace|t,member=3|uid=resource-uid,incarnation=1",
        "etcd|replace|t,member=3,uid=resource-uid,incarnation=2|this very cluster",
        "etcd|replace|t,member=4,uid=resource-uid,incarnation=1|[1, 2, 3]",
        "etcd|replace|t,member=2,uid=resource-uid,incarnation=1,node=|name of a node",
        "etcd|replace|t,member=2,uid=resource-uid,incarnation=1,node=a b|name of a node",
        "etcd|replace|t,member=2,uid=resource-uid,incarnation=1,spare=none|true or false",
        "etcd|switchover|member=2|start with a token",
        "etcd|switchover|t,to=2|[member]",
        "etcd|switchover|t,member=3|does not follow",
        "zookeeper|switchover|t,member=2|cannot name",
        "zookeeper|switchover|t|too few"
      })
  void refusesWithTheCauseAndChangesNothing(
      String engine, String action, String value, String cause) {
    ActionAnswers answered = answer(none, engine, action, value);

    assertThat(answered.record()).isEqualTo(none.record());
    assertThat(answered.answers())
        .singleElement()
        .matches(answer -> answer.result().equals("Refused") && answer.message().contains(cause));
  }
}
