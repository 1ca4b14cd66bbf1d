package dev.elected.e2e.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Disks;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.stream.IntStream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@EndToEnd
class FullDiskTest {
  @ParameterizedTest
  @MethodSource(Engine.LIGHT)
  void saysThatTheDiskIsFullAndHealsWhenTheClaimGrows(Engine engine, Scene scene) {
    Cluster cluster = scene.start(engine, "replicas: 1, storage: {size: 512Mi}");
    Writer writer = scene.writeTo(cluster);

    Disks.fill(cluster.claim(1));
    assertThat(cluster.awaitReason("Degraded", "DiskFull"))
        .contains(cluster.podName(1), "spec.storage.size")
        .doesNotContain("recover");

    cluster.edit("storage: {size: 1Gi}");
    cluster.awaitRecovery();
    writer.verify();
  }

  @Tag("soak")
  @ParameterizedTest
  @MethodSource(Engine.EVERY)
  void losesNothingWhenEveryDiskFillsAndTheKubeletHasWhatTheAlertReads(Engine engine, Scene scene) {
    Cluster cluster = scene.start(engine, "storage: {size: 512Mi}");
    Writer writer = scene.writeTo(cluster);
    String metrics = "/api/v1/nodes/%s/proxy/metrics".formatted(Pods.node(cluster.pod(1)));
    String claim =
        "_bytes{namespace=\"%s\",persistentvolumeclaim=\"data-%s\"}"
            .formatted(scene.namespace(), cluster.podName(1));
    Wait.untilAsserted(
        "the volume's metrics",
        () ->
            assertThat(Kube.kubectl("get", "--raw", metrics).succeeded())
                .contains(
                    "kubelet_volume_stats_available" + claim, "kubelet_volume_stats_used" + claim));

    IntStream.rangeClosed(1, 3).forEach(id -> Disks.fill(cluster.claim(id)));
    cluster.awaitReason("Degraded", "DiskFull");

    cluster.edit("storage: {size: 1Gi}");
    cluster.awaitRecovery();
    writer.verify();
  }

  @Tag("soak")
  @Test
  void logsEveryWriteOfAZooKeeperFollowerThatCaughtUpOnAFullDisk(Scene scene) throws Exception {
    assumeTrue(Engine.every().contains(Engine.ZOOKEEPER));
    Cluster cluster = scene.start(Engine.ZOOKEEPER, "storage: {log: {size: 512Mi}}");
    int leader = cluster.status().leaderId();
    int follower = leader % 3 + 1;
    String address = Pods.host(cluster.pod(leader)) + ":" + Engine.ZOOKEEPER.port();
    ZooKeeper client = scene.own(new ZooKeeper(address, 30_000, event -> {}));
    // A follower with no data would be sent a snapshot, and log nothing.
    create(client, "/before");
    awaitInLog(cluster, follower, "/before");

    Pod frozen = cluster.signalOnceRunning(follower, "STOP");
    create(client, "/missed");
    Disks.fill(cluster.logClaim(follower));
    Pods.crash(frozen);
    assertThat(cluster.awaitReason("Degraded", "DiskFull")).contains(cluster.podName(follower));

    cluster.edit("storage: {log: {size: 1Gi}}");
    cluster.awaitRecovery();
    create(client, "/afterwards");
    awaitInLog(cluster, follower, "/afterwards");
  }

  private static void create(ZooKeeper client, String path) throws Exception {
    client.create(path, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
  }

  private static void awaitInLog(Cluster cluster, int id, String path) {
    Wait.untilAsserted(
        path + " to be in the log of member " + id,
        () -> cluster.shell(id, "grep -rq " + path + " /log/zookeeper-log").succeeded());
  }
}
