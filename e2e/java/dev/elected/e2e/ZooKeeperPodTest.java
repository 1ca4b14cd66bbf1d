package dev.elected.e2e;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Writer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What ZooKeeper's start script makes of its pod. */
@EndToEnd
@Tag("soak")
class ZooKeeperPodTest {
  @Test
  void fitsItsHeapAndTakesANewPasswordBeforeItIsResized(Scene scene) {
    Cluster cluster =
        scene.start(
            Engine.ZOOKEEPER,
            "replicas: 1, resources: {limits: {memory: 400Mi}}, jvmOptions: ['-Dnote=$(id); `id` $HOME'], storage: {log: {}}");
    Writer writer = scene.writeTo(cluster);

    String command =
        cluster
            .kubectl(
                "exec",
                cluster.podName(1),
                "--",
                "bash",
                "-c",
                "cat $(grep -ls '[Q]uorumPeerMain' /proc/[0-9]*/cmdline)")
            .succeeded();
    assertThat(command.split("\0", -1)).contains("-Xmx240m", "-Dnote=$(id); `id` $HOME");
    assertThat(command).doesNotContain(cluster.secret("credentials", "super-digest"));

    cluster.edit("paused: true, replicas: 2");
    cluster.awaitReason("Progressing", "Paused");
    Kube.merge(
        API.secrets().inNamespace(scene.namespace()).withName(cluster.name() + "-credentials"),
        "stringData: {password: another}");
    cluster.edit("paused: false");
    assertThat(cluster.awaitReady().replicas()).isEqualTo(2);
    writer.verify();
  }
}
