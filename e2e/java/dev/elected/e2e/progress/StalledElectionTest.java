package dev.elected.e2e.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** After an election, ZooKeeper's servers would wait for a silent peer until initLimit is over. */
@EndToEnd
class StalledElectionTest {
  private static final int QUORUM_PORT = 2888;
  private static final int ELECTION_PORT = 3888;

  /** Two to connect, and the follower's greeting. */
  private static final int PACKETS = 3;

  @Test
  void regainsAQuorumWhenLeaderAndFollowerWaitForEachOther(Scene scene) {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    Cluster cluster = scene.start(Engine.ZOOKEEPER, "replicas: 2, config: {initLimit: 1h}");
    Writer writer = scene.writeTo(cluster);
    Status before = cluster.awaitReady();
    cluster.edit("paused: true");
    cluster.awaitReason("Progressing", "Paused");
    cluster
        .pods()
        .forEach(pod -> scene.own(Sandbox.silenceNextConnection(pod, QUORUM_PORT, PACKETS)));

    Pods.crash(cluster.pod(before.leaderId() == 1 ? 2 : 1));

    cluster.awaitLeaderAfter(before.term());
    writer.verify();
    assertThat(cluster.pods())
        .allSatisfy(
            pod ->
                assertThat(cluster.kubectl("logs", "--previous", Pods.name(pod)).succeeded())
                    .contains("elected: the server has waited"));
  }

  @Test
  @Tag("soak")
  void getsBackAMemberThatWonAVoteWhichTheOthersThenRepeated(Scene scene) {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    // The server gives up by itself only if a voter is still undecided after that minute. Member 1
    // must give up on member 2 before member 3 is back, or member 3 would follow member 2 as well.
    Cluster cluster =
        scene.start(
            Engine.ZOOKEEPER,
            "config: {initLimit: 1h, leader.maxTimeToWaitForEpoch: 1m, connectToLearnerMasterLimit: 1}");
    scene.own(Sandbox.cut(cluster.pod(1), cluster.pod(2), QUORUM_PORT));

    // Member 1 elects member 2 and cannot reach it, and so elects member 3 once that is back.
    Pods.delete(List.of(cluster.pod(3)));

    cluster.awaitRecovery();
    assertThat(cluster.kubectl("logs", "--previous", cluster.podName(2)).succeeded())
        .contains("elected: the server has waited");
  }

  @Test
  @Tag("soak")
  void leavesAloneAMemberThatSleepsBetweenVotes(Scene scene) {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    Cluster cluster =
        scene.start(
            Engine.ZOOKEEPER, "replicas: 2, config: {fastleader.maxNotificationInterval: 1m}");
    String life = Pods.life(cluster.pod(1));
    scene.own(Sandbox.cut(cluster.pod(1), cluster.pod(2), ELECTION_PORT));
    scene.own(Sandbox.cut(cluster.pod(2), cluster.pod(1), ELECTION_PORT));
    Pods.crash(cluster.pod(2));

    Wait.throughout(
        Duration.ofSeconds(50),
        "no restart",
        () -> assertThat(Pods.life(cluster.pod(1))).isEqualTo(life));
    assertThat(cluster.status().is("Available")).isFalse();
  }
}
