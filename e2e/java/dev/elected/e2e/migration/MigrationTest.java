package dev.elected.e2e.migration;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.ops.Plugin;
import dev.elected.e2e.support.Changes;
import dev.elected.e2e.support.ClientPod;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The whole way off Bitnami's charts, as the manual gives it. */
@EndToEnd
@Execution(ExecutionMode.CONCURRENT)
class MigrationTest {
  @ParameterizedTest
  @MethodSource(Engine.GUARDED)
  void takesOverAChartWithOneElectionAndNoClientNotices(Engine engine, Scene scene)
      throws Exception {
    OldRelease old = OldRelease.chart(scene, engine, 3, "");
    Cluster cluster = old.apply();
    if (engine.equals(Engine.ZOOKEEPER)) {
      assertThat(cluster.awaitReason("Stalled", "SourceRefused"))
          .contains("old-0", "reconfigEnabled");
      assertThat(cluster.status().at("/migration/phase").asText()).isEqualTo("Checking");
      assertThat(cluster.pods()).isEmpty();
      old.prepare();
    }
    cluster.awaitReason("Ready", "Following");
    Status following = cluster.status();
    assertThat(following.at("/migration/oldMembers").findValuesAsText("role"))
        .containsExactlyInAnyOrder("Leader", "Follower", "Follower");
    assertThat(following.at("/members").findValuesAsText("role"))
        .hasSize(engine.equals(Engine.ETCD) ? 1 : 3)
        .containsOnly("Learner");
    assertThat(following.at("/migration/nextStep").asText()).contains("cutOver");
    assertThat(new Plugin(scene.namespace()).run("status", cluster.name()).succeeded())
        .contains("old-0", "3 of 3 voters ready")
        .containsPattern("Migration: +Following");
    List<String> claims = old.claims();
    List<Application> clients = Application.of(old);

    old.beginCutOver();
    old.awaitPhase("CuttingOver");
    refusesToBeUndone(old);
    Status complete = old.awaitComplete();

    assertThat(complete.term()).as("the term after one election").isEqualTo(following.term() + 1);
    assertThat(old.set().require().getSpec().getReplicas()).isZero();
    assertThat(old.claims()).isEqualTo(claims).hasSize(3);
    Application.verify(clients);
    Map<String, String> lives = cluster.lives();
    startsNoOldMemberAgain(old);
    outlivesTheOldRelease(old);
    cluster.edit("migrateFrom: null");
    assertThat(cluster.awaitReady().at("/migration").isMissingNode()).isTrue();
    assertThat(cluster.lives()).isEqualTo(lives);
    old.verifyNames();
    Application.verify(clients);
    if (engine.equals(Engine.ETCD)) {
      // The old policy let every namespace in.
      new ClientPod(scene.another(), "app").awaitOpenPorts(cluster.pod(4), 2379);
    }
  }

  private static void refusesToBeUndone(OldRelease old) {
    Cluster cluster = old.cluster();
    Function<String, String> patch =
        value ->
            cluster
                .kubectl(
                    "patch",
                    "ec",
                    cluster.name(),
                    "--type=merge",
                    "-p",
                    "{\"spec\": {\"migrateFrom\": " + value + "}}")
                .failed();
    assertThat(patch.apply("{\"cutOver\": false}")).contains("cannot be taken back");
    assertThat(patch.apply("null")).contains("migrateFrom");
    assertThat(cluster.kubectl("delete", "ec", cluster.name(), "--dry-run=server").failed())
        .contains("would cost the quorum");
    Wait.until(
        "the gate",
        () -> Kube.json(old.set().require()).toString().contains("elected.dev/migrated"));
    assertThat(
            cluster
                .kubectl(
                    "patch",
                    "statefulset",
                    OldRelease.NAME,
                    "-p",
                    "{\"spec\": {\"updateStrategy\": {\"type\": \"RollingUpdate\"}}}")
                .failed())
        .contains("the quorum needs");
    if (old.engine().equals(Engine.ETCD)) {
      assertThat(old.helm("upgrade", "{}", "--reuse-values").failed())
          .contains("this hook would remove its members");
    }
  }

  /** Each pod that Helm asks for is held, until the operator has scaled back. */
  private static void startsNoOldMemberAgain(OldRelease old) {
    List<Pod> made = new CopyOnWriteArrayList<>();
    old.cluster().edit("paused: true");
    old.cluster().awaitReason("Progressing", "Paused");
    try (var unused =
        API.pods()
            .inNamespace(old.scene().namespace())
            .withLabel("app.kubernetes.io/instance", OldRelease.NAME)
            .inform(new Changes<>(made::add))) {
      old.helm("upgrade", "{}", "--reuse-values", "--no-hooks", "--force-conflicts").succeeded();
      Wait.until("Helm's pods", () -> old.pods().size() == 3);
      old.verifyNames();
      assertThat(
              old.cluster()
                  .kubectl(
                      "patch",
                      "statefulset",
                      OldRelease.NAME,
                      "-p",
                      "{\"spec\": {\"template\": {\"spec\": {\"schedulingGates\": null}}}}")
                  .failed())
          .contains("second cluster");
      old.cluster().edit("paused: false");
      Wait.until("the old StatefulSet to be at zero again", () -> old.pods().isEmpty());
    }
    assertThat(made).isNotEmpty().allMatch(pod -> pod.getSpec().getNodeName() == null);
  }

  /** Older releases of Helm delete the Services too. */
  private static void outlivesTheOldRelease(OldRelease old) {
    var service = API.services().inNamespace(old.scene().namespace()).withName(OldRelease.NAME);
    String address = service.require().getSpec().getClusterIP();
    Kube.helm("uninstall", OldRelease.NAME, "-n", old.scene().namespace()).succeeded();
    old.cluster()
        .kubectl("delete", "service", "old", "old-headless", "--ignore-not-found", "--wait=false")
        .succeeded();
    Wait.untilAsserted(
        "the Services to be back",
        () -> old.cluster().kubectl("get", "service", "old", "old-headless").succeeded());
    assertThat(service.require().getSpec().getClusterIP()).isEqualTo(address);
    assertThat(old.helm("install", "{}", "--take-ownership", "--force-conflicts").failed())
        .contains("would form a second cluster");
    Kube.helm("uninstall", OldRelease.NAME, "-n", old.scene().namespace()).succeeded();
    Wait.untilAsserted(
        "the Services to be back",
        () -> old.cluster().kubectl("get", "service", "old", "old-headless").succeeded());
  }
}
