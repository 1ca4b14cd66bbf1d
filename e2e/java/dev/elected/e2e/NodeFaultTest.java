package dev.elected.e2e;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.OnSharedFleet;
import dev.elected.e2e.support.Progress;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A node fails, or is drained, under every engine's leader at once. */
class NodeFaultTest extends OnSharedFleet {
  @Test
  @Order(1)
  void movesTheLeaderOffAPartitionedNodeBeforeKubernetesNotices() {
    failsOverFrom(Sandbox::isolate, "a partition");
  }

  @Test
  @Order(2)
  @Tag("soak")
  void movesTheLeaderOffADeadNodeBeforeKubernetesNotices() {
    failsOverFrom(Sandbox::powerOff, "a power loss");
  }

  private void failsOverFrom(Function<String, Sandbox.Outage> fault, String description) {
    String node = fleet.gatherLeaders();
    Map<Cluster, Status> before = fleet.read(Cluster::status);
    long start = System.nanoTime();
    fault
        .apply(node)
        .during(
            () -> {
              fleet.each(
                  cluster -> {
                    Status after = cluster.awaitLeaderAfter(before.get(cluster).term());
                    Progress.measured(
                        cluster.engine() + " routed to a new leader after " + description,
                        Duration.ofNanos(System.nanoTime() - start));
                    assertThat(after.leaderId()).isNotEqualTo(before.get(cluster).leaderId());
                  });
              assertThat(Sandbox.isReady(node))
                  .as("Kubernetes still takes %s for Ready", node)
                  .isTrue();
              fleet.awaitWrites();
            });
  }

  @Test
  @Order(3)
  void followsADrainedLeaderAndRefusesOneThatWouldTakeTheQuorum(Scene scene) {
    String node = fleet.gatherLeaders();
    Map<Cluster, Status> before = fleet.read(Cluster::status);
    Sandbox.cordon(node)
        .during(
            () -> {
              Kube.kubectl(
                      "drain",
                      node,
                      "--pod-selector=" + Cluster.LABEL,
                      "--delete-emptydir-data",
                      "--timeout=" + Settings.PATIENCE.toSeconds() + "s")
                  .succeeded();
              fleet.each(
                  cluster -> {
                    Status after = cluster.awaitLeaderAfter(before.get(cluster).term());
                    var second =
                        API.pods().inNamespace(scene.namespace()).withName(after.leaderPod());
                    assertThat(second.evict()).as("a second member may be evicted").isFalse();
                  });
              fleet.awaitWrites();
            });
  }
}
