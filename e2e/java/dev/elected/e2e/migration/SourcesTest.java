package dev.elected.e2e.migration;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Old clusters of other sizes and makes. */
@Tag("soak")
@EndToEnd
@Execution(ExecutionMode.CONCURRENT)
class SourcesTest {
  private static Status takeOver(OldRelease old) throws Exception {
    long term = old.awaitPhase("Following").term();
    List<String> claims = old.claims();
    List<Application> clients = Application.of(old);
    old.beginCutOver();
    Status complete = old.awaitComplete();
    Application.verify(clients);
    old.verifyNames();
    assertThat(old.claims()).isEqualTo(claims);
    assertThat(complete.replicas()).isEqualTo(old.size());
    // ZooKeeper may elect the helper of a cluster of one, which then leaves.
    assertThat(complete.term() - term)
        .as("elections")
        .isBetween(1L, old.size() > 1 || old.engine().namesSuccessor() ? 1L : 2L);
    return complete;
  }

  @ParameterizedTest
  @MethodSource(Engine.GUARDED)
  void takesOverAClusterOfOne(Engine engine, Scene scene) throws Exception {
    OldRelease old = OldRelease.chart(scene, engine, 1, "");
    old.prepare();
    old.apply();
    takeOver(old);
  }

  /** Its policy lets only labelled pods in, and its own out; etcd's members leave as they stop. */
  @ParameterizedTest
  @MethodSource(Engine.GUARDED)
  void takesOverAClusterOfFive(Engine engine, Scene scene) throws Exception {
    OldRelease old =
        OldRelease.chart(
            scene,
            engine,
            5,
            OldRelease.ready(engine)
                + ", removeMemberOnContainerTermination: true, networkPolicy: {allowExternal: false, allowExternalEgress: false}");
    old.apply();
    takeOver(old);
  }

  @ParameterizedTest
  @MethodSource(Engine.GUARDED)
  void takesOverAHandWrittenStatefulSetOnceItsOwnerHasLetGo(Engine engine, Scene scene)
      throws Exception {
    OldRelease old = OldRelease.handWritten(scene, engine);
    scene.applyYaml("{apiVersion: v1, kind: ConfigMap, metadata: {name: owner}}");
    String uid =
        Kube.uid(API.configMaps().inNamespace(scene.namespace()).withName("owner").require());
    Kube.merge(
        old.set(),
        "metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: %s, controller: true}]}"
            .formatted(uid));
    Cluster cluster = old.apply();
    String way = "kubectl delete configmap owner --cascade=orphan";
    assertThat(cluster.awaitReason("Stalled", "SourceRefused")).contains(way);
    cluster.kubectl(way.substring("kubectl ".length()).split(" ", -1)).succeeded();
    JsonNode spec = takeOver(old).resource().path("spec");
    assertThat(spec.at("/config").toString())
        .contains(engine.equals(Engine.ETCD) ? "\"max-txn-ops\":300" : "\"maxClientCnxns\":123");
  }

  @Test
  void keepsSaslLoginsAndTheirAcls(Scene scene) throws Exception {
    OldRelease old =
        OldRelease.chart(
            scene,
            Engine.ZOOKEEPER,
            3,
            OldRelease.ready(Engine.ZOOKEEPER)
                + ", auth: {quorum: {enabled: true}, client: {enabled: true, serverUsers: 'app,other', serverPasswords: 'secret,another'}}");
    old.apply();
    old.awaitPhase("Following");
    asApp(old, "old-0", "create", "/closed", "kept", "sasl:app:cdrwa");
    takeOver(old);
    Kube.helm("uninstall", OldRelease.NAME, "-n", scene.namespace()).succeeded();
    old.cluster().ask("restart").accepted();
    old.cluster().awaitReady();
    assertThat(asApp(old, "old-elected-4", "get", "/closed")).contains("kept");
    assertThat(old.zkCli("old-elected-4", old.serviceAddress(), "", "get", "/closed"))
        .contains("Insufficient permission");
  }

  private static String asApp(OldRelease old, String pod, String... words) {
    String jaas =
        "Client { org.apache.zookeeper.server.auth.DigestLoginModule required username=\"app\" password=\"secret\"; };";
    old.cluster()
        .kubectl("exec", pod, "--", "bash", "-c", "echo \"$0\" >/tmp/app.conf", jaas)
        .succeeded();
    return old.zkCli(
        pod,
        old.serviceAddress(),
        "-Djava.security.auth.login.config=/tmp/app.conf -Dzookeeper.fips-mode=false",
        words);
  }

  /** Before the cut-over the chart may do as it likes, and so may the spec. */
  @Test
  void followsThroughTheChartsUpgradeAndItsHook(Scene scene) throws Exception {
    OldRelease old =
        OldRelease.chart(scene, Engine.ETCD, 3, "removeMemberOnContainerTermination: true");
    Cluster cluster = old.apply();
    String learner = old.awaitPhase("Following").at("/members/0/engineID").asText();
    old.helm("upgrade", "extraEnvVars: [{name: ETCD_MAX_TXN_OPS, value: '300'}]", "--reuse-values")
        .succeeded();
    old.awaitServing();
    cluster.edit("config: {max-txn-ops: 300}");
    cluster.await(
        "to follow again",
        status ->
            status.condition("Ready").reason().equals("Following")
                && !status.at("/members/0/engineID").asText().equals(learner));
    takeOver(old);
  }

  @ParameterizedTest
  @MethodSource(Engine.GUARDED)
  void saysSoIfTheNewMembersCannotReachTheOld(Engine engine, Scene scene) {
    OldRelease old = OldRelease.chart(scene, engine, 3, OldRelease.ready(engine));
    String before = old.fingerprint();
    Cluster cluster =
        old.apply(
            spec ->
                spec.withObject("/podTemplate/spec")
                    .put("dnsPolicy", "None")
                    .withObject("/dnsConfig")
                    .withArray("/nameservers")
                    .add("127.0.0.1"));
    Status stalled = cluster.await("to stall", status -> status.is("Stalled"));
    assertThat(stalled.condition("Stalled").reason())
        .isIn("SourceUnreachable", "MemberCannotStart");
    assertThat(stalled.at("/migration/phase").asText()).isEqualTo("Checking");
    cluster.delete();
    Wait.untilAsserted("nothing to be left", () -> assertThat(old.fingerprint()).isEqualTo(before));
  }
}
