package dev.elected.e2e.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

/** A server that ends between two writes can leave files that it refuses to start on. */
@EndToEnd
class InterruptedWriteTest {
  private static final String EPOCH = "/data/zookeeper/version-2/currentEpoch";
  private static final String LOGS = "/data/zookeeper-log/version-2";

  @Test
  void startsZooKeeperWithAnEmptyLogAndWithAnEpochThatIsBehindItsLog(Scene scene) {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    // Later releases delete an empty log themselves.
    Cluster cluster = scene.start(Engine.ZOOKEEPER, "version: 3.8.6");
    Writer writer = scene.writeTo(cluster);
    writer.awaitProgress();
    Map<String, String> claims = cluster.claims();

    List<Pod> before = cluster.pods();
    cluster.shell(1, "touch " + LOGS + "/log.7fffffff00000001").succeeded();
    cluster.shell(2, "printf 0 >" + EPOCH).succeeded();
    cluster.shell(2, "truncate -s 64M " + LOGS + "/log.7fffffff00000001").succeeded();
    cluster.shell(3, "printf 0 >" + EPOCH + " && touch " + EPOCH + ".tmp").succeeded();
    cluster.shell(3, "printf ZKLG >" + LOGS + "/log.7fffffff00000001").succeeded();
    before.forEach(Pods::crash);
    Wait.until("restarts", () -> cluster.pods().stream().allMatch(pod -> Pods.restarts(pod) > 0));

    cluster.awaitRecovery();
    writer.verify();
    assertThat(cluster.claims()).isEqualTo(claims);
  }

  /** A member that got a whole copy has no log of it, and writes it again when it is elected. */
  @Test
  void keepsZooKeepersOnlySnapshotIfWritingItAgainEndsHalfway(Scene scene) throws Exception {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    Cluster cluster =
        scene.start(
            Engine.ZOOKEEPER,
            """
            replicas: 1,
            podTemplate: {spec: {containers: [{name: zookeeper, env: [{name: BASH_ENV, value: /data/once}]}]}}
            """);
    try (ZooKeeper client = connect(cluster)) {
      client.create("/kept", new byte[900_000], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }
    Pod first = cluster.pod(1);
    Pods.delete(List.of(first));
    Pods.awaitGone(first);
    cluster.awaitRecovery();

    String limitFiles = "[[ $0 != */start.sh ]] || { rm /data/once; ulimit -f 400; }";
    cluster.shell(1, "rm " + LOGS + "/log.* && echo '" + limitFiles + "' >/data/once").succeeded();
    Pods.crash(cluster.pod(1));
    Wait.until("a start that fails, and another", () -> Pods.restarts(cluster.pod(1)) > 1);

    cluster.awaitRecovery();
    try (ZooKeeper client = connect(cluster)) {
      assertThat(client.getData("/kept", false, null)).hasSize(900_000);
    }
  }

  private static ZooKeeper connect(Cluster cluster) throws IOException {
    String address = Pods.host(cluster.pod(1)) + ":" + Engine.ZOOKEEPER.port();
    return new ZooKeeper(address, 30_000, event -> {});
  }

  @Test
  void startsKuduWithABlockContainerThatWasNeverSynced(Scene scene) {
    assumeTrue(Engine.every().contains(Engine.KUDU));
    Cluster cluster = scene.start(Engine.KUDU, "replicas: 1");
    Writer writer = scene.writeTo(cluster);
    writer.awaitProgress();

    String container = "/data/kudu/data/" + "0".repeat(32);
    cluster
        .shell(1, "touch %s.metadata && truncate -s 32M %<s.data".formatted(container))
        .succeeded();
    Pods.crash(cluster.pod(1));
    Wait.until("a restart", () -> Pods.restarts(cluster.pod(1)) > 0);

    cluster.awaitRecovery();
    writer.verify();
  }
}
