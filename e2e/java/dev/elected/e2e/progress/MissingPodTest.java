package dev.elected.e2e.progress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kubernetes keeps pods from being made or started, and then stops doing so. */
@EndToEnd
class MissingPodTest {

  @Test
  @Tag("soak")
  void startsAgainBesideTheStoppingPodOfADeletedResource(Scene scene) {
    Cluster cluster =
        scene.start(
            Engine.ETCD,
            "replicas: 1, podTemplate: {spec: {containers: [{name: etcd, lifecycle: {preStop: {sleep: {seconds: 8}}}}]}}");
    scene.writeTo(cluster).close();
    Set<String> written = cluster.keysOn(1);
    Pod old = cluster.pod(1);
    cluster.resource().delete();
    Wait.until("the pod to begin stopping", () -> cluster.pod(1).isMarkedForDeletion());

    scene.apply(Engine.ETCD, "replicas: 1");

    Pods.awaitGone(old);
    cluster.awaitReady();
    assertThat(cluster.keysOn(1)).containsAll(written);
  }

  @Test
  void quotesAQuotaAndGoesOnOnceItIsLifted(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 1");
    Writer writer = scene.writeTo(cluster);
    Sandbox.Outage quota = scene.quota("pods: 2");

    cluster.scale(3);
    assertThat(cluster.awaitReason("Stalled", "PodRefused"))
        .contains(cluster.podName(3), "exceeded quota");

    Sandbox.Outage tighter = scene.quota("pods: 1");
    Wait.until(
        "the tighter quota to hold",
        () -> cluster.kubectl("get", "quota").output().contains("2/1"));
    Pods.delete(List.of(cluster.pod(2)));
    assertThat(cluster.awaitReason("Degraded", "QuorumLost"))
        .contains(cluster.podName(2), "exceeded quota")
        .doesNotContain("recover");

    tighter.close();
    quota.close();
    // Left alone, the StatefulSet would sit out a back-off of minutes.
    cluster.awaitReady();
    writer.verify();
  }
}
