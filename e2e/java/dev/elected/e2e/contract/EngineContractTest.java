package dev.elected.e2e.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Disks;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import dev.elected.engine.MemberClient;
import dev.elected.engine.Release;
import dev.elected.quorum.Capabilities.Joining;
import dev.elected.quorum.Ids;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.Layout.Boot;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Role;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What the planner relies on in every engine, shown on real servers with the operator paused. */
@Tag("soak")
@EndToEnd
@ParameterizedClass(name = "{0}")
@MethodSource(Engine.EVERY)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class EngineContractTest {
  private static final MemberId FOURTH = new MemberId(4);

  @Parameter Engine engine;
  private Cluster cluster;
  private HandRun run;
  private Membership withFirstFourth;

  @BeforeParameterizedClassInvocation(injectArguments = false)
  void startCluster(Scene scene) {
    cluster = scene.start(engine, "");
    run = new HandRun(cluster);
    run.addServiceForFourth();
  }

  @Test
  @Order(1)
  void everyMemberReportsOneLeaderAndOneConfiguration() {
    Quorum quorum = run.await("a leader", any -> true);

    assertThat(quorum.term()).isPositive();
    assertThat(quorum.membership().voters()).isEqualTo(Ids.upTo(3));
    assertThat(quorum.membership().foreignPeers()).isEmpty();
    for (MemberId id : Ids.upTo(3)) {
      MemberStatus status = run.status(id).orElseThrow();
      assertThat(status.role()).isEqualTo(id.equals(quorum.leader()) ? Role.LEADER : Role.FOLLOWER);
      assertThat(status.membership()).contains(quorum.membership());
      assertThat(quorum.membership().engineId(id)).contains(status.engineId());
      assertThat(Release.parse(status.version()))
          .isEqualTo(Release.parse(engine.versions().current()));
    }
    if (engine.equals(Engine.ETCD)) {
      try (var leader = run.client(quorum.leader())) {
        Wait.until("the data's release", () -> leader.dataRelease().equals(Release.parse("3.5.0")));
      }
    }
  }

  @Test
  @Order(2)
  void handsOverToTheNamedMemberInALaterTerm() {
    assumeTrue(run.engine.capabilities().handsOver(), "it declares that it cannot");
    Quorum before = run.await("a leader", any -> true);
    MemberId successor = new MemberId(before.leader().value() % 3 + 1);

    Quorum after =
        run.change(
            "the hand-over",
            now -> now.leader().equals(successor),
            held -> leader -> leader.handOver(successor, held));

    assertThat(after.term()).isGreaterThan(before.term());
  }

  /** The successor is asked without a pause, to meet the moment at which it takes over. */
  @Test
  @Order(2)
  void aNewLeaderNeverClaimsTheTermOfTheLast() throws IOException {
    assumeTrue(run.engine.capabilities().handsOver(), "it declares that it cannot");
    for (int turn = 0; turn < 10; turn++) {
      Quorum before = run.await("a leader", any -> true);
      MemberId successor = new MemberId(before.leader().value() % 3 + 1);
      try (MemberClient client = run.client(successor)) {
        MemberStatus status = client.observe();
        var handOver =
            CompletableFuture.runAsync(
                () ->
                    run.change(
                        "the hand-over",
                        now -> now.leader().equals(successor),
                        held -> leader -> leader.handOver(successor, held)));
        while (status.role() != Role.LEADER && !handOver.isCompletedExceptionally()) {
          status = client.quickStatus();
        }
        handOver.join();

        assertThat(status.term().orElseThrow()).isGreaterThan(before.term());
      }
    }
  }

  @Test
  @Order(3)
  void aJoinerFollowsWithoutAVoteUntilItIsPromoted() {
    withFirstFourth = joinFourth();

    assertThat(withFirstFourth.voters()).isEqualTo(Ids.upTo(4));
  }

  @Test
  @Order(4)
  void aRemovedMemberDoesNotReturnByRestarting() {
    run.arrangeFourth(Optional.of(Boot.RESUME));
    removeFourth();

    Pods.delete(List.of(cluster.pod(4)));
    Wait.until(
        "its server to be started",
        () ->
            !Kube.json(cluster.awaitPod(4))
                .at("/status/containerStatuses/0/containerID")
                .isMissingNode());

    Wait.throughout(
        Duration.ofSeconds(7),
        "three members",
        () -> assertThat(run.await("a leader", any -> true).membership().holds(FOURTH)).isFalse());
  }

  @Test
  @Order(5)
  void aLateRemovalDoesNotHitALaterMemberOfThatId() {
    Pod old = cluster.pod(4);
    run.arrangeFourth(Optional.empty());
    Pods.awaitGone(old);
    cluster.claim(4).delete();
    Wait.until("the old claim to go", () -> cluster.claim(4).get() == null);
    joinFourth();

    Quorum quorum = run.await("a leader", any -> true);
    assertThatThrownBy(() -> run.call(quorum, leader -> leader.remove(FOURTH, withFirstFourth)))
        .isInstanceOf(IOException.class);
    assertThat(run.await("a leader", any -> true).membership().voters()).isEqualTo(Ids.upTo(4));
  }

  @Test
  @Order(6)
  void aBlankDiskCannotResumeAndSaysSo() {
    Disks.blank(cluster, 1);

    Wait.until(
        "member 1 to refuse",
        () -> {
          JsonNode server = Kube.json(cluster.pod(1)).at("/status/containerStatuses/0");
          return Stream.of("/state", "/lastState")
              .anyMatch(
                  state ->
                      run.engine.refusedBlankDisk(
                          server.at(state + "/terminated/message").asText()));
        });
    assertThat(run.status(new MemberId(1))).isEmpty();
  }

  @Test
  @Order(7)
  void halfOfTheVotersHaveNoLeader() {
    run.await("a leader among three of four", any -> true);

    Pods.freeze(cluster.pod(2))
        .during(() -> Wait.until("the leader to go", () -> run.quorum().isEmpty()));

    run.await("a leader again", any -> true);
  }

  private Membership joinFourth() {
    Joining joining = run.engine.capabilities().joining();
    if (joining == Joining.ANNOUNCED) {
      run.change(
          "the learner",
          now -> now.membership().holds(FOURTH),
          held -> leader -> leader.add(FOURTH, held));
    }
    run.arrangeFourth(Optional.of(Boot.JOIN));
    MemberStatus joined =
        Wait.forValue(
            "member 4 to follow",
            () -> run.status(FOURTH).filter(status -> status.role() != Role.UNKNOWN));
    if (joining == Joining.UNAIDED) {
      return run.await("its vote", now -> now.membership().isVoter(FOURTH)).membership();
    }
    assertThat(joined.role()).isEqualTo(Role.LEARNER);
    assertThat(run.await("a leader", any -> true).membership().voters()).isEqualTo(Ids.upTo(3));
    return run.change(
            "its vote",
            now -> now.membership().isVoter(FOURTH),
            held -> leader -> leader.promote(FOURTH, held))
        .membership();
  }

  private void removeFourth() {
    run.change(
        "the removal",
        now -> !now.membership().holds(FOURTH),
        held -> leader -> leader.remove(FOURTH, held));
  }
}
