package dev.elected.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A master that loses power closes no connection, and comes back at another address. */
@Isolated
@EndToEnd
@Tag("soak")
class KuduPowerLossTest {
  @Test
  void theLeaderAndItsSuccessorReachAFollowerThatComesBack(Scene scene) {
    assumeTrue(Engine.every().contains(Engine.KUDU));
    Cluster masters = scene.start(Engine.KUDU, "");
    // Only a master that has led or stood for election has connections to the others.
    moveLeadershipTo(masters, 2);
    Writer writer = scene.writeTo(masters);
    Pod lost = masters.pod(3);
    Map<String, String> lives = masters.lives();
    lives.remove(masters.podName(3));

    masters.edit("paused: true");
    masters.awaitReason("Progressing", "Paused");

    Sandbox.powerOff(Pods.node(lost))
        .during(() -> masters.await("to miss the follower", status -> readyIn(status) == 2));

    masters.await("to have the follower back", status -> readyIn(status) == 3);
    masters.edit("paused: false");
    masters.awaitReady();
    assertThat(Pods.address(masters.pod(3))).isNotEqualTo(Pods.address(lost));
    moveLeadershipTo(masters, 1);
    writer.verify();
    assertThat(masters.lives()).containsAllEntriesOf(lives);
    assertThat(
            masters
                .kubectl(
                    "exec",
                    masters.podName(1),
                    "--",
                    "kudu",
                    "master",
                    "get_flags",
                    "localhost",
                    "--flags=rpc_reopen_outbound_connections",
                    "--format=csv")
                .succeeded())
        .contains("rpc_reopen_outbound_connections,false");
  }

  /** Its connections outlast its place in the configuration, and its successor has its address. */
  @Test
  void theLeaderAndItsSuccessorReachTheReplacementOfAFollower(Scene scene) {
    assumeTrue(Engine.every().contains(Engine.KUDU));
    Cluster masters = scene.start(Engine.KUDU, "");
    // An operator that takes over has every master reconnect, which would hide the fault.
    String operatorNode = Pods.node(Operator.awaitLeader());
    int lost = Pods.node(masters.pod(3)).equals(operatorNode) ? 2 : 3;
    moveLeadershipTo(masters, lost == 3 ? 2 : 3);
    Writer writer = scene.writeTo(masters);
    String claim = Kube.uid(masters.claim(lost).require());

    Sandbox.powerOff(Pods.node(masters.pod(lost)))
        .during(
            () -> {
              masters.await("to miss the follower", status -> readyIn(status) == 2);
              masters.claim(lost).delete();
              masters.podResource(lost).delete();
            });

    masters.await("to have the replacement", status -> readyIn(status) == 3);
    masters.awaitReady();
    assertThat(Kube.uid(masters.claim(lost).require())).isNotEqualTo(claim);
    moveLeadershipTo(masters, 1);
    writer.verify();
    masters.awaitRecovery();
  }

  private static int readyIn(Status status) {
    return status.at("/readyReplicas").asInt();
  }

  private static void moveLeadershipTo(Cluster masters, int id) {
    masters.ask("switchover", "member=" + id).accepted();
    masters.await("to be led by member " + id, status -> status.leaderId() == id);
    masters.awaitReady();
  }
}
