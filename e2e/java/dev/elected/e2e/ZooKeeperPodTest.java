package dev.elected.e2e;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Disks;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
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
        cluster.shell(1, "cat $(grep -ls '[D]urablePeerMain' /proc/[0-9]*/cmdline)").succeeded();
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

  @Test
  void staysWithinItsLimitOnALargeNodeWithTheOptimisingCompiler(Scene scene) throws Exception {
    Cluster cluster =
        scene.start(
            Engine.ZOOKEEPER,
            "replicas: 1, resources: {limits: {memory: 400Mi}},"
                + " jvmOptions: ['-XX:ActiveProcessorCount=64', '-XX:TieredStopAtLevel=4', '-XX:+AlwaysPreTouch', '-Xms240m']");
    Map<String, String> lives = cluster.lives();
    var written = new AtomicInteger();
    var inFlight = new Semaphore(500);
    List<ZooKeeper> clients = new ArrayList<>();
    for (int i = 0; i < 130; i++) {
      clients.add(
          scene.own(new ZooKeeper(Pods.host(cluster.pod(1)) + ":2181", 60_000, event -> {})));
      clients
          .get(i)
          .create("/n" + i, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    for (int i = 0; i < 100_000; i++) {
      inFlight.acquire();
      clients
          .get(i % clients.size())
          .setData(
              "/n" + i % clients.size(),
              new byte[2000],
              -1,
              (code, path, context, stat) -> {
                written.addAndGet(code == 0 ? 1 : 0);
                inFlight.release();
              },
              null);
    }
    inFlight.acquire(500);

    assertThat(written).hasValue(100_000);
    assertThat(cluster.lives()).isEqualTo(lives);
  }

  @Test
  void startsFromItsLogIfAPowerCutEmptiedItsFirstSnapshot(Scene scene) throws IOException {
    Cluster cluster = scene.start(Engine.ZOOKEEPER, "replicas: 1");
    Writer writer = scene.writeTo(cluster);
    Pod frozen = cluster.signalOnceRunning(1, "STOP");
    Path snapshots = Disks.of(cluster.claim(1).require()).resolve("zookeeper/version-2");
    assertThat(snapshots.toFile().list())
        .filteredOn(name -> name.startsWith("snapshot."))
        .containsExactly("snapshot.0");
    Files.write(snapshots.resolve("snapshot.0"), new byte[0]);
    Pods.crash(frozen);

    writer.verify();
  }
}
