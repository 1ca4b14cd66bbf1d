package dev.elected.e2e.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.ops.Plugin;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What becomes of a migration when either side is deleted. */
@Tag("soak")
@EndToEnd
@Execution(ExecutionMode.CONCURRENT)
class AfterMigrationTest {
  @ParameterizedTest
  @MethodSource(Engine.GUARDED)
  void recoversFromItsOwnCopyIfTheOldClusterIsLostBeforeTheCutOver(Engine engine, Scene scene) {
    OldRelease old = OldRelease.chart(scene, engine, 3, OldRelease.ready(engine));
    boolean etcd = engine.equals(Engine.ETCD);
    if (etcd) {
      old.etcdctl("put", "/early", "kept").succeeded();
    } else {

      assertThat(old.zkCli("old-0", "127.0.0.1:2181", "", "create", "/early", "kept"))
          .contains("Created /early");
    }
    ObjectNode manifest = (ObjectNode) old.migrate().json();
    Cluster cluster = scene.apply(engine, manifest);
    old.awaitPhase("Following");
    Kube.helm("uninstall", OldRelease.NAME, "-n", scene.namespace(), "--wait").succeeded();
    Wait.until("the old pods to go", () -> old.pods().isEmpty());
    cluster.awaitReason("Degraded", "QuorumLost");
    cluster.askToRecover().accepted();
    cluster.awaitReady();
    var plugin = new Plugin(scene.namespace());
    String[] read = {"client", cluster.name(), "--", "get", "/early"};
    if (etcd) {
      assertThat(plugin.run(read).failed()).contains("kubectl elected restart");
      plugin.run("restart", cluster.name()).succeeded();
      cluster.awaitReady();
    }
    assertThat(plugin.run(read).succeeded()).contains("kept");
  }

  @Test
  void keepsTheOldNamesForALaterResourceAndLeavesARevivedClusterAlone(Scene scene) {
    OldRelease old = OldRelease.chart(scene, Engine.ETCD, 1, "");
    ObjectNode manifest = (ObjectNode) old.migrate().json();
    manifest.withObject("/spec/migrateFrom").put("cutOver", true);
    Cluster cluster = scene.apply(Engine.ETCD, manifest);
    old.awaitComplete();
    cluster.delete();
    scene.apply(Engine.ETCD, manifest).awaitReady();
    old.verifyNames();

    cluster.delete();
    cluster
        .kubectl(
            "patch",
            "statefulset",
            OldRelease.NAME,
            "-p",
            "{\"spec\": {\"template\": {\"spec\": {\"schedulingGates\": null}}}}")
        .succeeded();
    cluster.kubectl("scale", "statefulset", OldRelease.NAME, "--replicas=1").succeeded();
    scene.apply(Engine.ETCD, manifest);
    assertThat(cluster.awaitReason("Stalled", "SourceRefused")).contains("left alone");
    assertThat(old.set().require().getSpec().getReplicas()).isOne();

    // As for a restore under the same name, whose terms begin anew.
    cluster.delete();
    scene.leadersOf(cluster).close();
    old.set().delete();
    cluster.kubectl("delete", "pvc", "--selector", Cluster.LABEL).succeeded();
    manifest.withObjectProperty("spec").remove(List.of("migrateFrom", "auth"));
    scene.apply(manifest.toString());
    cluster.awaitReady();
    old.verifyNames();
  }
}
