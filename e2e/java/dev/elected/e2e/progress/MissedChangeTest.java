package dev.elected.e2e.progress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import java.util.Map;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A ZooKeeper member overlooks a reconfiguration that follows a write at the end of its sync. */
@Isolated
@EndToEnd
@Tag("soak")
class MissedChangeTest {
  /** So that the joiner takes a while to store its snapshot. */
  private static final int MEGABYTES = 128;

  @Test
  void aJoinerGetsTheConfigurationAndItsVoteWithNoRestart(Scene scene) throws Exception {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    Cluster cluster = scene.start(Engine.ZOOKEEPER, "replicas: 1");
    String leader = Pods.address(cluster.pod(1));
    int port = Engine.ZOOKEEPER.port();
    ZooKeeperAdmin admin = scene.own(new ZooKeeperAdmin(leader + ":" + port, 30_000, event -> {}));
    admin.addAuthInfo(
        "digest", ("super:" + cluster.secret("credentials", "password")).getBytes(UTF_8));
    for (int node = 0; node < MEGABYTES; node++) {
      admin.create(
          "/" + node, new byte[1_000_000], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    cluster.scale(2);
    Wait.closely(
        "the snapshot to be sent",
        () ->
            FourLetterWordMain.send4LetterWord(leader, port, "mntr").contains("zk_snap_count\t1"));
    admin.setData("/0", new byte[0], -1);
    admin.reconfigure(null, "9", null, -1, null);

    cluster.awaitReason("Progressing", "ConfigVersionsDiffer");
    Map<String, String> lives = cluster.lives();
    cluster.awaitReady();
    assertThat(cluster.lives()).isEqualTo(lives);
  }
}
