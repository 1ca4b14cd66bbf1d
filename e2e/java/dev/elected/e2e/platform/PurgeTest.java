package dev.elected.e2e.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * ZooKeeper deletes its old snapshots and logs once it has three newer snapshots, which by itself
 * it does not sync. A lone member has no peer to make up for those.
 */
@EndToEnd
@Isolated
class PurgeTest {
  private static final String SNAPSHOTS = "/data/zookeeper/version-2";

  @Test
  void losesNoAcknowledgedWriteToAPowerCutJustAfterAPurge(Scene scene) {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    String node = Sandbox.nodes().get(2);
    String spec =
        """
        replicas: 1,
        config: {snapCount: 30},
        podTemplate: {spec: {nodeSelector: {kubernetes.io/hostname: %s}}}
        """
            .formatted(node);
    Cluster starting = scene.apply(Engine.ZOOKEEPER, "starting", spec);
    Cluster running = scene.apply(Engine.ZOOKEEPER, "running", spec);
    List<Cluster> clusters = List.of(starting, running);
    clusters.forEach(Cluster::awaitReady);
    List<Writer> writers = clusters.stream().map(scene::writeTo).toList();
    clusters.forEach(one -> Wait.until("five snapshots", () -> snapshots(one).size() >= 5));

    Pod before = starting.pod(1);
    Pods.crash(before);
    Wait.until("a restart", () -> Pods.restarts(starting.pod(1)) > Pods.restarts(before));
    starting.awaitRecovery();
    // As its own timer would within the hour.
    running
        .shell(
            1,
            "java -Xmx32m -cp 'lib/*' org.apache.zookeeper.server.PurgeTxnLog /data/zookeeper-log /data/zookeeper -n 3")
        .succeeded();
    clusters.forEach(one -> assertThat(snapshots(one)).doesNotContain("snapshot.0"));
    // Each snapshot begins a new log, and syncing that makes the deletions last.
    List<String> left = snapshots(running);
    Wait.until("another snapshot", () -> !left.containsAll(snapshots(running)));
    writers.forEach(Writer::awaitProgress);
    Sandbox.powerOff(node).close();

    writers.forEach(Writer::verify);
    clusters.forEach(Cluster::awaitRecovery);
  }

  private static List<String> snapshots(Cluster cluster) {
    return cluster.shell(1, "cd " + SNAPSHOTS + " && ls snapshot.*").succeeded().lines().toList();
  }
}
