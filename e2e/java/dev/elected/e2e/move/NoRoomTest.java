package dev.elected.e2e.move;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.ops.PlanTest;
import dev.elected.e2e.ops.Plugin;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Members that must each have a node of their own, on three nodes. */
@EndToEnd
class NoRoomTest {
  private static final String APART =
      "podTemplate: {spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
          + " [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {elected.dev/cluster: etcd}}}]}}}}";

  @Test
  void saysThatThereIsNoRoomAndGoesOnWithoutASpareIfAsked(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, APART);
    Writer writer = scene.writeTo(cluster);
    Map<String, String> lives = cluster.lives();
    String claim = Kube.uid(cluster.claim(2).require());
    assertThat(
            PlanTest.plan(scene.namespace(), Engine.ETCD, APART + ", storage: {size: 1Gi}")
                .succeeded())
        .contains("NoRoomForSpare", "--no-spare");

    var plugin = new Plugin(scene.namespace());
    assertThat(plugin.run("replace", "etcd", "2", "--yes").failed()).contains("NoRoomForSpare");
    assertThat(cluster.awaitReason("Stalled", "NoRoomForSpare"))
        .contains("anti-affinity", "--no-spare");
    assertThat(cluster.lives()).containsAllEntriesOf(lives);

    plugin.run("replace", "etcd", "2", "--yes", "--no-spare").succeeded();
    cluster.awaitReady();
    assertThat(Kube.uid(cluster.claim(2).require())).isNotEqualTo(claim);
    writer.verify();
  }

  @Test
  @Tag("soak")
  void goesOnOnceTheRuleIsRelaxed(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, APART);
    cluster.edit("storage: {storageClassName: fast}");
    cluster.awaitReason("Stalled", "NoRoomForSpare");

    cluster.edit("podTemplate: null");
    cluster.awaitReady();
    assertThat(MoveTest.classesAndSizes(cluster)).containsOnly("fast 8Gi");
  }

  /** The spare and the member that it stands in for share the one free node. */
  @Test
  @Tag("soak")
  void movesAMemberToTheOnlyFreeNode(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 2, " + APART);
    List<String> free = new ArrayList<>(Sandbox.nodes());
    cluster.pods().forEach(pod -> free.remove(Pods.node(pod)));
    var move = scene.own(new MoveWatch(cluster));

    cluster.askToReplace(1, "node=" + free.get(0)).accepted();

    assertThat(move.awaitEnd()).containsOnly("data-etcd-1");
    assertThat(Pods.node(cluster.pod(1))).isEqualTo(free.get(0));
  }
}
