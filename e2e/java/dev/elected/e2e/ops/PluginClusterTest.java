package dev.elected.e2e.ops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** The plugin on one etcd cluster. */
@EndToEnd
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PluginClusterTest {
  private Plugin plugin;
  private Cluster cluster;

  @BeforeAll
  void startCluster(Scene scene) {
    plugin = new Plugin(scene.namespace());
    cluster = scene.start(Engine.ETCD, "");
  }

  private int follower() {
    return cluster.awaitReady().leaderId() == 1 ? 2 : 1;
  }

  @Test
  void showsTheLeaderAndEachMembersNodeAndLag() {
    Status status = cluster.awaitReady();
    JsonNode shown = plugin.run("status", "etcd", "-o", "json").json();
    assertThat(shown.at("/leader/podName").asText()).isEqualTo(status.leaderPod());
    assertThat(shown.path("term").asLong()).isEqualTo(status.term());
    assertThat(shown.path("warnings")).isEmpty();
    assertThat(shown.path("members"))
        .hasSize(3)
        .allSatisfy(
            member -> {
              assertThat(member.path("node").asText())
                  .isEqualTo(cluster.pod(member.path("id").asInt()).getSpec().getNodeName());
              assertThat(member.path("lag").isNumber()).as("%s has lag", member).isTrue();
            });
    assertThat(plugin.run("status", "etcd").succeeded())
        .contains("3 of 3 voters ready; tolerates 1 failure");
  }

  @Test
  void switchesOverWhileStatusWatches(Scene scene) {
    int next = follower();
    try (var watch = plugin.run("status", "etcd", "--watch", "-o", "json")) {
      watch.awaitOutput("Settled");
      assertThat(plugin.run("switchover", "etcd", "" + next).succeeded())
          .startsWith("etcd-" + next + " leads in term");
      assertThat(cluster.status().leaderId()).isEqualTo(next);
      watch.awaitOutput("MovingLeadership");
      watch.awaitOutput(
          "\"leader\":{\"electedTime\":\"" + cluster.status().at("/leader/electedTime").asText());
    }
  }

  @Test
  @Tag("soak")
  void passesOnTheOperatorsRefusalAndSetsNoTrapOnAPausedCluster() {
    int leader = cluster.awaitReady().leaderId();
    cluster.edit("preferredLeaderID: " + leader);
    assertThat(plugin.run("switchover", "etcd").failed())
        .contains("preferredLeaderID would move leadership back");
    cluster.edit("preferredLeaderID: null, paused: true");
    Map<String, String> before = annotations();
    assertThat(plugin.run("restart", "etcd").failed()).contains("spec.paused is set");
    cluster.edit("paused: false");
    assertThat(annotations()).isEqualTo(before);
  }

  @Test
  void plansAResizeARolloutAndARefusalAndChangesNothing() {
    Status before = cluster.awaitReady();
    var same = PlanTest.plan(plugin.namespace(), Engine.ETCD, "");
    var grow = PlanTest.plan(plugin.namespace(), Engine.ETCD, "replicas: 5");
    var roll = PlanTest.plan(plugin.namespace(), Engine.ETCD, "config: {max-txn-ops: 300}");
    var shrink = PlanTest.plan(plugin.namespace(), Engine.ETCD, "storage: {size: 1Gi}");

    assertThat(PlanTest.steps(same.json())).isEmpty();
    assertThat(PlanTest.steps(grow.json()))
        .containsSubsequence(
            "3/1 Adding member 4.",
            "4/1 Giving member 4 its vote.",
            "5/2 Giving member 5 its vote.");
    assertThat(grow.json().path("restarts")).isEmpty();
    assertThat(PlanTest.steps(roll.json())).contains("3/0 Restarting member 1.");
    assertThat(roll.json().path("restarts"))
        .extracting(JsonNode::asText)
        .hasSize(3)
        .endsWith(before.leaderPod());
    assertThat(PlanTest.steps(shrink.json()))
        .containsSubsequence(
            "3/1 Adding member 4 as a spare.",
            "4/1 Giving member 4 its vote.",
            "3/1 Taking member %d out of the configuration.".formatted(before.leaderId()),
            "3/1 Taking member 4 out of the configuration.")
        .allMatch(step -> step.matches("[34]/1 .*"));
    assertThat(cluster.status().resource().path("spec")).isEqualTo(before.resource().path("spec"));
  }

  @Test
  @Order(1)
  void destroysNothingWithoutConsentOrCause() {
    cluster.awaitReady();
    var unanswered = plugin.run("replace", "etcd", "2");
    var declined = plugin.feed("yes\n", "replace", "etcd", "etcd-2");
    var needless = plugin.run("recover", "etcd", "--yes");
    assertThat(unanswered.failed()).contains("deletes its PVCs", "there was no answer");
    assertThat(declined.failed()).contains("that is not etcd-2");
    assertThat(needless.failed()).contains("nothing to recover");
    assertThat(annotations()).doesNotContainKeys("elected.dev/replace", "elected.dev/recover");
  }

  @Test
  void replacesAMemberOnceItsNameIsTyped() {
    int id = follower();
    String node = Pods.node(cluster.pod(3));
    String disk = Kube.uid(cluster.claim(id).require());
    assertThat(
            plugin
                .feed("etcd-" + id + "\r\n", "replace", "etcd", "" + id, "--node", node)
                .succeeded())
        .contains("serves on a new disk");
    assertThat(Kube.uid(cluster.claim(id).require())).isNotEqualTo(disk);
    assertThat(Pods.node(cluster.pod(id))).isEqualTo(node);
    assertThat(cluster.status().at("/readyReplicas").asInt()).isEqualTo(3);
  }

  @Test
  void returnsFromARestartOnlyWhenEveryPodIsNew() {
    cluster.awaitReady();
    Map<String, String> before = cluster.lives();
    try (var events = plugin.run("events", "etcd")) {
      events.awaitOutput("LeaderElected");
      var restart = plugin.run("restart", "etcd");
      assertThat(restart.succeeded()).startsWith("Every member has restarted.");
      assertThat(cluster.lives().values()).hasSize(3).doesNotContainAnyElementsOf(before.values());
      assertThat(restart.err()).contains("RestartingMember");
      before.keySet().forEach(pod -> events.awaitOutput(pod + " has a new pod."));
    }
  }

  @Test
  void backsUpAndShowsTheBackup(Scene scene) {
    scene.apply(DashboardTest.CLAIM);
    assertThat(plugin.run("backup", "etcd").failed()).contains("has no spec.backup");
    JsonNode backup = plugin.run("backup", "etcd", "--claim", "backups", "-o", "json").json();
    assertThat(backup.at("/status/sizeBytes").asLong()).isPositive();
    assertThat(plugin.run("status", "etcd").succeeded())
        .containsPattern("Backup: +" + backup.at("/metadata/name").asText());
  }

  @Test
  @Order(Integer.MAX_VALUE)
  @Tag("soak")
  void recoversFromTheLossOfTwoDisks() {
    plugin.feed("kept", "exec", "etcd", "--", "etcdctl", "put", "key").succeeded();
    int survivor = cluster.awaitReady().leaderId();
    List<Integer> lost = Stream.of(1, 2, 3).filter(id -> id != survivor).toList();
    cluster.edit("paused: true");
    cluster.awaitReason("Progressing", "Paused");
    lost.forEach(id -> cluster.claim(id).delete());
    lost.forEach(id -> cluster.podResource(id).delete());
    cluster.await("to lose its leader", status -> status.leaderPod().isEmpty());
    cluster.edit("paused: false");
    cluster.awaitReason("Degraded", "DisksLost");

    var recovery = plugin.feed("etcd\n", "recover", "etcd");
    assertThat(recovery.succeeded()).startsWith("Recovered as incarnation 2.");
    assertThat(recovery.err()).contains("ARE LOST");
    assertThat(plugin.run("exec", "etcd", "--", "etcdctl", "get", "key").succeeded())
        .contains("kept");
  }

  private Map<String, String> annotations() {
    return cluster.resource().require().getMetadata().getAnnotations();
  }
}
