package dev.elected.e2e.progress;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Status gives the real cause, in the words of whoever refused. */
@EndToEnd
class CauseTest {

  @Test
  void quotesServersThatCrashAtStartAndAdvisesNoRecovery(Scene scene) {
    scene.apply(limit("1GiB"));
    Cluster cluster =
        scene.start(
            Engine.ETCD,
            "replicas: 1, podTemplate: {spec: {containers: [{name: etcd, envFrom: [{configMapRef: {name: limit}}]}]}}");
    scene.apply(limit("plenty"));

    Pods.delete(cluster.pods());

    assertThat(cluster.awaitReason("Degraded", "QuorumLost"))
        .contains(cluster.podName(1), "malformed GOMEMLIMIT")
        .doesNotContain("recover", ".go:", "runtime.");
  }

  private static String limit(String value) {
    return Kube.yaml(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: limit}, data: {GOMEMLIMIT: %s}}"
                .formatted(value))
        .toString();
  }

  @Test
  @Tag("soak")
  void quotesTheKubeletOnAVolumeThatCannotBeMountedAndKeepsNoOldRevisions(Scene scene) {
    String missing =
        "podTemplate: {spec: {volumes: [{name: extra, secret: {secretName: %s}}], containers: [{name: etcd, volumeMounts: [{name: extra, mountPath: /extra}]}]}}";
    Cluster cluster = scene.start(Engine.ETCD, "");
    for (String name : List.of("a", "b", "c", "d", "absent")) {
      cluster.edit(missing.formatted(name));
      cluster.await("to answer the edit", status -> !status.condition("Ready").reason().isEmpty());
    }

    cluster.await(
        "to quote the kubelet",
        status -> status.condition("Stalled").message().contains("secret \"absent\" not found"));

    cluster.await(
        "to keep two revisions",
        status -> Kube.yaml(status.at("/ledger").asText()).path("revisions").size() == 2);
  }

  @Test
  void goesOnObservingAndServingClientsWhileItsWritesAreRefused(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 1, tls: {}");
    Sandbox.Outage quota = scene.quota("count/secrets: 0, count/configmaps: 0");
    var client = API.services().inNamespace(scene.namespace()).withName(cluster.name());

    cluster.kubectl("delete", "secret", cluster.name() + "-certificates").succeeded();
    cluster.kubectl("delete", "configmap", "--selector", Cluster.LABEL).succeeded();
    cluster.await("to quote the quota", status -> status.words().contains("exceeded quota"));
    client.delete();

    Wait.until("the client Service to come back", () -> client.get() != null);
    Pods.freeze(cluster.pod(1))
        .during(() -> cluster.await("to name no leader", status -> status.leaderId() == 0));
    quota.close();
    cluster.awaitReady();
  }
}
