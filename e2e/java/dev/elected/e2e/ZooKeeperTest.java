package dev.elected.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.RollWatch;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.StringReader;
import java.net.Socket;
import java.time.Duration;
import java.util.Properties;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.junit.jupiter.api.Test;

/**
 * What only ZooKeeper has: sessions, four-letter words, a size limit and guarded reconfiguration.
 */
@EndToEnd
class ZooKeeperTest {
  private static final int TWO_MINUTES = 120_000;

  @Test
  void keepsLongSessionsAndLargeNodesThroughARestart(Scene scene) throws Exception {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    Cluster cluster =
        scene.start(Engine.ZOOKEEPER, "config: {tickTime: 400, jute.maxbuffer: 4.194304e+06}");
    answersWithProductionSettings(cluster.pod(1));

    String servers = cluster.secret("connection", "endpoints");
    ZooKeeperAdmin client = scene.own(new ZooKeeperAdmin(servers, TWO_MINUTES, event -> {}));
    awaitConnection(client);
    assertThat(client.getSessionTimeout()).isEqualTo(TWO_MINUTES);
    client.create("/large", new byte[2_000_000], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
    assertThatThrownBy(() -> client.reconfigure(null, "3", null, -1, null))
        .isInstanceOf(KeeperException.NoAuthException.class);

    try (var roll = new RollWatch(cluster)) {
      cluster.ask("restart").accepted();
      Wait.until("every member to be restarted", () -> roll.order().size() == 3);
      cluster.awaitRecovery();
      assertThat(roll.mostAway()).isOne();
    }
    awaitConnection(client);
    assertThat(client.exists("/large", false).getEphemeralOwner()).isEqualTo(client.getSessionId());
  }

  private static void awaitConnection(ZooKeeper client) {
    Wait.until("the session to be connected", () -> client.getState().isConnected());
  }

  private static void answersWithProductionSettings(Pod member) throws IOException {
    assertThat(ask(member, "ruok")).isEqualTo("imok");
    assertThat(ask(member, "mntr")).contains("zk_server_state");
    var settings = new Properties();
    settings.load(new StringReader(ask(member, "conf")));
    assertThat(settings).containsEntry("tickTime", "400");
    assertThat(Duration.ofMillis(400 * Long.parseLong(settings.getProperty("initLimit"))))
        .isGreaterThanOrEqualTo(Duration.ofMinutes(5));
  }

  private static String ask(Pod member, String word) throws IOException {
    try (var socket = new Socket(Pods.address(member), Engine.ZOOKEEPER.port())) {
      socket.setSoTimeout((int) Settings.PATIENCE.toMillis());
      socket.getOutputStream().write(word.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
