package dev.elected.e2e.user;

import static dev.elected.e2e.user.Client.assertDenied;
import static dev.elected.e2e.user.Client.awaitDenied;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.ops.Plugin;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** What is particular to ZooKeeper's ACLs and sessions, on its older minor release. */
@EndToEnd
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ZooKeeperAccessTest {
  private static final byte[] DATA = "data".getBytes(UTF_8);

  private Cluster cluster;
  private User app;
  private ZooKeeperClient anonymous;

  @BeforeAll
  void start(Scene scene) {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    cluster =
        scene.apply(
            Engine.ZOOKEEPER,
            "version: %s, replicas: 1, tls: {plaintext: Allow}, auth: {anonymous: Allow}"
                .formatted(Engine.ZOOKEEPER.versions().older()));
    app = User.apply(scene, "app", cluster, "");
    cluster.awaitReady();
    app.awaitReady();
    anonymous = new ZooKeeperClient(Map.of("endpoints", cluster.endpointsFor(1)));
  }

  private static void create(ZooKeeperClient client, String path, CreateMode mode, ACL... acl) {
    client.call(session -> session.create(path, DATA, new ArrayList<>(List.of(acl)), mode));
  }

  private static ACL all(String scheme, String id) {
    return new ACL(ZooDefs.Perms.ALL, new Id(scheme, id));
  }

  @Test
  @Order(1)
  void clientsMoveOverWhileAnonymousOnesAreAllowedAndRootCanCloseTheirZnodes(Scene scene) {
    anonymous.put("/old", "open");
    anonymous.put("/old/below", "open");
    anonymous.put("/older", "open");
    assertDenied(() -> anonymous.put(app.path() + "/key", "x"));
    assertDenied(() -> anonymous.get("/zookeeper/elected.users/root"));

    var moved =
        new ZooKeeperClient(
            User.apply(scene, "moved", cluster, "path: /old, login: Certificate").awaitReady());
    assertThat(moved.secret()).doesNotContainKey("password");
    assertThat(moved.get("/old/below")).isEqualTo("open");
    assertDenied(() -> moved.get("/older"));

    new Plugin(scene.namespace())
        .run("client", "zk", "--", "setAcl", "-R", "/old", "digest:@users:any:cdrwa")
        .succeeded();
    assertDenied(() -> anonymous.get("/old/below"));
    assertThat(moved.get("/old/below")).isEqualTo("open");
  }

  @Test
  @Order(2)
  void aUserCannotReachPastItsPathNorLeaveItselfAWayIn(Scene scene) throws Exception {
    var own = new ZooKeeperClient(app.secret());
    assertDenied(
        () -> create(own, app.path(), CreateMode.PERSISTENT_SEQUENTIAL, all("world", "anyone")));
    assertDenied(
        () ->
            create(own, app.path() + "/door", CreateMode.PERSISTENT, all("digest", "other:hash")));
    create(
        own,
        app.path() + "/shared",
        CreateMode.PERSISTENT,
        all("digest", UserTest.digestOf("@users:guessed")));
    assertDenied(
        () ->
            Client.of(
                    Engine.ZOOKEEPER,
                    Client.with(app.secret(), "username", "@users", "password", "guessed"))
                .get(app.path() + "/shared"));
    assertThat(own.get("/zookeeper/config")).contains("server.1=");

    var whole = new ZooKeeperClient(User.apply(scene, "whole", cluster, "path: /").awaitReady());
    assertThat(whole.get("/older")).isEqualTo("open");
    assertDenied(() -> whole.get("/zookeeper/elected.users/root"));
    assertDenied(() -> whole.put("/zookeeper/config", "x"));
    assertDenied(whole::removeMember);

    create(whole, "/fleeting", CreateMode.PERSISTENT, all("world", "anyone"));
    try (var session = whole.open()) {
      session.create("/fleeting/held", DATA, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
      assertThat(
              User.apply(scene, "below", cluster, "path: /fleeting/held/below")
                  .awaitStalled("InvalidSpec"))
          .contains("EPHEMERAL");
      User.apply(scene, "next", cluster, "").awaitReady();
    }
  }

  @Test
  @Order(3)
  void aChangedLoginLosesItsSessionAndKeepsItsZnodesAndNoOtherClientNotices(Scene scene)
      throws Exception {
    Map<String, String> first = app.secret();
    String mine = app.path() + "/mine";
    create(new ZooKeeperClient(first), mine, CreateMode.PERSISTENT, all("auth", ""));
    List<KeeperState> states = new CopyOnWriteArrayList<>();
    try (var held = new ZooKeeperClient(first).open();
        var other = new ZooKeeperClient(new User(scene.namespace(), "whole").secret()).open()) {
      held.getData(mine, false, null);
      other.exists("/older", false);
      other.register(event -> states.add(event.getState()));

      Kube.editSecret(scene.namespace(), "app-user", "password", null);
      assertThat(new ZooKeeperClient(app.awaitNew("password", first)).get(mine)).isEqualTo("data");
      assertThatThrownBy(() -> held.getData(mine, false, null)).isInstanceOf(KeeperException.class);
      Wait.until("its client to give up", () -> !held.getState().isAlive());

      // The ACL holds the digest of the first password.
      app.resource().delete();
      awaitDenied("a deleted user", () -> new ZooKeeperClient(first).get(mine));
      other.exists("/older", false);
      assertThat(states).isSubsetOf(KeeperState.SyncConnected);
    }
  }

  @Test
  @Order(3)
  void aRevokedCertificateLosesItsLocks(Scene scene) throws Exception {
    var moved = new User(scene.namespace(), "moved");
    var root = new ZooKeeperClient(cluster.root());
    try (var held = new ZooKeeperClient(moved.secret()).open(Duration.ofSeconds(6))) {
      held.create("/old/lock", DATA, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
      moved.resource().delete();
      Wait.until(
          "its session to expire",
          () -> root.call(session -> session.exists("/old/lock", false)) == null);
    }
  }

  /** A stock server on Netty gets about one in a few hundred of these in the wrong order. */
  @Test
  @Order(3)
  void aLoginSentWithTheConnectRequestIsAnsweredAfterIt() throws Exception {
    String login = cluster.root().get("username") + ":" + cluster.root().get("password");
    assertThat(PipelinedLogin.answeredOutOfOrder(cluster.endpointsFor(1), login, 2000)).isZero();
  }

  @Test
  @Order(4)
  void denyingAnonymousClientsClosesEveryOpenZnode(Scene scene) {
    cluster.edit("auth: {anonymous: Deny}");
    cluster.awaitReady();
    assertDenied(() -> anonymous.get("/older"));
    assertDenied(() -> new ZooKeeperClient(cluster.connection()).get("/older"));
    assertThat(new ZooKeeperClient(new User(scene.namespace(), "whole").secret()).get("/older"))
        .isEqualTo("open");

    cluster.edit("config: {readonlymode.enabled: true}");
    assertThat(cluster.awaitReason("Stalled", "InvalidSpec")).contains("readonlymode.enabled");
  }
}
