package dev.elected.e2e.user;

import static dev.elected.e2e.user.Client.assertDenied;
import static dev.elected.e2e.user.Client.awaitDenied;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.ops.Plugin;
import dev.elected.e2e.security.Secrecy;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** One cluster with {@code auth} and no {@code tls}, and an application in another namespace. */
@EndToEnd
@ParameterizedClass(name = "{0}")
@MethodSource(Engine.GUARDED)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UserTest {
  private static final String ODD_PASSWORD = "a \"b\" \\c:$d;\u00e9";

  @Parameter Engine engine;

  private Cluster cluster;
  private Scene tenant;
  private User shop;
  private Map<String, String> lives;

  /** The user comes first, and heals as its cluster does. */
  @BeforeParameterizedClassInvocation(injectArguments = false)
  void start(Scene scene) {
    tenant = scene.another();
    shop = User.apply(tenant, "shop", new Cluster(engine, scene.namespace(), "store"), "");
    assertThat(shop.awaitStalled("ClusterNotFound")).contains(scene.namespace() + "/store");
    cluster =
        scene.apply(
            engine,
            "store",
            "replicas: 2, auth: {userNamespaces: {matchLabels: {uses: %s}}}"
                .formatted(scene.namespace()));
    shop.awaitStalled("NamespaceNotAllowed");
    label("uses=" + scene.namespace());
    cluster.awaitReady();
    lives = cluster.lives();
    client(shop.awaitReady()).put(key(), "kept");
  }

  @AfterEach
  void restartsNoMember() {
    assertThat(cluster.lives()).isEqualTo(lives);
  }

  private void label(String change) {
    Kube.kubectl("label", "namespace", tenant.namespace(), change).succeeded();
  }

  private Client client(Map<String, String> secret) {
    return Client.of(engine, secret);
  }

  private String key() {
    return shop.path() + "/key";
  }

  @Test
  @Order(1)
  void theManualsSnippetsWorkFromAnotherNamespace() throws IOException {
    var snippets = new Snippets(tenant, shop);
    for (String client :
        engine.equals(Engine.ETCD)
            ? List.of("etcdctl", "jetcd")
            : List.of("Curator", "kazoo", "zkCli.sh")) {
      assertThat(snippets.run(client).lines()).as(client).contains("hello");
    }
    assertThat(shop.secret())
        .containsEntry("type", engine.name())
        .containsEntry("endpoints", cluster.endpointsFor(2))
        .containsEntry("username", tenant.namespace() + ".shop");
    assertThat(cluster.connection())
        .containsEntry("endpoints", cluster.endpointsFor(2))
        .doesNotContainKey("ca.crt");
  }

  @Test
  @Order(2)
  void aUserCanDoNothingOutsideItsPathAndAStrangerNothingAtAll() {
    User shopping = User.apply(tenant, "shopping", cluster, "");
    User reader =
        User.apply(tenant, "reader", cluster, "access: Read, path: '%s/'".formatted(shop.path()));
    String beside = shopping.path() + "/key";
    client(shopping.awaitReady()).put(beside, "theirs");
    Map<String, String> own = shop.secret();

    // A follower and the leader each make some of the checks.
    for (int member = 1; member <= 2; member++) {
      Map<String, String> secret = Client.onlyAt(member, own);
      assertThat(client(secret).get(key())).isEqualTo("kept");
      assertDenied(() -> client(secret).get(beside));
      assertDenied(() -> client(secret).put(shopping.path() + "/new", "mine"));
    }
    assertDenied(() -> client(own).put(shop.path() + "-2", "mine"));
    assertDenied(() -> client(own).removeMember());

    assertThat(client(reader.awaitReady()).get(key())).isEqualTo("kept");
    assertDenied(() -> client(reader.secret()).put(key(), "changed"));

    assertDenied(() -> client(cluster.connection()).get(key()));
    assertDenied(() -> client(cluster.connection()).put("/anything", "x"));
    assertDenied(() -> client(Client.with(own, "password", "wrong")).get(key()));
    assertDenied(() -> client(Client.with(own, "username", "made-up")).get(key()));
  }

  /** It is the one write for which ZooKeeper checks no ACL. */
  @Test
  @Order(2)
  void noClientCanDeleteAZnodeAsIfItWereAContainer() throws IOException {
    assumeTrue(engine.equals(Engine.ZOOKEEPER));
    try (var socket = new Socket(Pods.address(cluster.pod(1)), engine.port())) {
      socket.setSoTimeout((int) Settings.PATIENCE.toMillis());
      send(socket, new ConnectRequest(0, 0, 20_000, 0, new byte[16], false));
      var in = new DataInputStream(socket.getInputStream());
      in.readFully(new byte[in.readInt()]);
      send(socket, new RequestHeader(1, ZooDefs.OpCode.deleteContainer), new GetACLRequest(key()));
      assertThat(in.read()).as("the end of the connection").isEqualTo(-1);
    }
    assertThat(client(shop.secret()).get(key())).isEqualTo("kept");
  }

  private static void send(Socket socket, org.apache.jute.Record... parts) throws IOException {
    var bytes = new ByteArrayOutputStream();
    for (var part : parts) {
      part.serialize(BinaryOutputArchive.getArchive(bytes), "");
    }
    BinaryOutputArchive.getArchive(socket.getOutputStream()).writeBuffer(bytes.toByteArray(), "");
  }

  @Test
  @Order(3)
  void aNewPasswordWorksAndTheOldOneStops(Scene scene) {
    Map<String, String> first = shop.secret();
    Kube.editSecret(tenant.namespace(), "shop-user", "password", null);
    Map<String, String> second = shop.awaitNew("password", first);
    assertThat(client(second).get(key())).isEqualTo("kept");
    assertDenied(() -> client(first).get(key()));

    shop.edit("passwordSecretRef: {name: old}");
    assertThat(shop.awaitStalled("SecretUnusable")).contains("does not exist");
    assertThat(client(second).get(key())).isEqualTo("kept");
    // The login that stays in force still gets the cluster's addresses and certificates.
    Kube.editSecret(tenant.namespace(), "shop-user", "endpoints", "outdated");
    Wait.untilAsserted("the addresses", () -> assertThat(shop.secret()).isEqualTo(second));
    tenant.applyYaml(
        "{apiVersion: v1, kind: Secret, metadata: {name: old}, stringData: {password: \"echoed\\n\"}}");
    Wait.untilAsserted(
        "the flaw", () -> assertThat(shop.awaitStalled("SecretUnusable")).contains("line break"));
    Kube.editSecret(tenant.namespace(), "old", "password", ODD_PASSWORD);
    assertThat(shop.awaitNew("password", second)).containsEntry("password", ODD_PASSWORD);
    assertThat(
            new Plugin(scene.namespace())
                .run(
                    "client",
                    "store",
                    "--login",
                    tenant.namespace() + "/shop",
                    "--",
                    "get",
                    engine.equals(Engine.ETCD) ? key() : "/key")
                .succeeded()
                .lines())
        .contains("kept");
    shop.edit("passwordSecretRef: null");
    Kube.editSecret(tenant.namespace(), "shop-user", "password", null);
    Wait.until(
        "a generated one", () -> shop.secret().getOrDefault("password", "").matches("[0-9a-f]+"));

    Map<String, String> root = cluster.root();
    Kube.editSecret(cluster.namespace(), "store-root-user", "password", "roots-second");
    client(Client.with(root, "password", "roots-second")).awaitValue(key(), "kept");
    assertDenied(() -> client(root).get(key()));
    cluster.awaitReady();
    if (engine.equals(Engine.ETCD)) { // ZooKeeperAccessTest runs the other client as root.
      assertThat(
              new Plugin(scene.namespace())
                  .run("client", "store", "--", "get", key())
                  .succeeded()
                  .lines())
          .contains("kept");
    }
    Secrecy.verify(cluster, "roots-second");
    Secrecy.verify(cluster, second.get("password"));
  }

  @Test
  @Order(4)
  void nobodyTakesAnothersNameOrPath(Scene scene) {
    assertThat(User.apply(tenant, "named", cluster, "username: admin").awaitStalled("InvalidSpec"))
        .contains("spec.username");
    User thief =
        User.apply(tenant, "thief", cluster, "path: /%s-2/app".formatted(tenant.namespace()));
    assertThat(thief.awaitStalled("InvalidSpec")).contains("must be under");

    String taken = "/" + tenant.namespace() + "/taken";
    User holder = User.apply(scene, "holder", cluster, "username: kafka, path: " + taken);
    holder.awaitReady();
    thief.edit("path: " + taken + "/below");
    assertThat(thief.awaitStalled("PathConflict")).contains("holder");
    User twin = User.apply(scene, "twin", cluster, "username: kafka");
    assertThat(twin.awaitStalled("NameConflict")).contains("holder");

    holder.resource().delete();
    thief.awaitReady();
    client(twin.awaitReady()).put(twin.path() + "/key", "twin's");
    assertDenied(() -> client(twin.secret()).put(taken + "/key", "twin's"));
  }

  @Test
  @Order(5)
  void aSecretThatCannotBeMadeIsNamedAndChangesTheLoginOnce(Scene scene) {
    var user = new User(scene.namespace(), "crowded");
    scene
        .quota("secrets: 0")
        .during(
            () -> {
              User.apply(scene, "crowded", cluster, "");
              Wait.untilAsserted(
                  "the cause", () -> assertThat(user.status().words()).contains("exceeded quota"));
            });
    client(user.awaitReady()).put(user.path() + "/key", "x");
    assertThat(cluster.kubectl("events", "--for", "eu/crowded").succeeded())
        .containsOnlyOnce("is set");
  }

  @Test
  @Order(5)
  void aLoginMadeByHandIsLeftAlone(Scene scene) {
    Map<String, String> byHand =
        Client.with(cluster.root(), "username", "legacy", "password", "by-hand");
    if (engine.equals(Engine.ETCD)) {
      var root = new EtcdClient(cluster.root());
      root.run("put", "/legacy", "theirs");
      root.run("user", "add", "legacy:by-hand");
      root.run("user", "grant-role", "legacy", "root");
      // It has not been listed yet, and must not be taken over for that.
      assertThat(
              User.apply(scene, "legacy", cluster, "username: legacy").awaitStalled("NameConflict"))
          .contains("by hand");
      new User(scene.namespace(), "legacy").resource().delete();
    } else {
      List<ACL> acl =
          new ArrayList<>(
              List.of(new ACL(ZooDefs.Perms.ALL, new Id("digest", digestOf("legacy:by-hand")))));
      new ZooKeeperClient(cluster.root())
          .call(
              root -> root.create("/legacy", "theirs".getBytes(UTF_8), acl, CreateMode.PERSISTENT));
      assertDenied(() -> client(byHand).get(key()));
    }
    User.apply(scene, "later", cluster, "").awaitReady();
    assertThat(client(byHand).get("/legacy")).isEqualTo("theirs");
  }

  static String digestOf(String login) {
    try {
      return DigestAuthenticationProvider.generateDigest(login);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  @Order(6)
  void aLoginEndsWithItsNamespacesLabelOrItsResourceAndTheDataStays(Scene scene) {
    Map<String, String> secret = shop.awaitReady();
    label("uses-");
    shop.awaitStalled("NamespaceNotAllowed");
    awaitDenied("a namespace that is no longer selected", () -> client(secret).get(key()));
    label("uses=" + scene.namespace());
    assertThat(client(shop.awaitReady()).get(key())).isEqualTo("kept");

    shop.resource().delete();
    awaitDenied("a deleted user", () -> client(secret).get(key()));
    assertThat(client(cluster.root()).get(key())).isEqualTo("kept");
  }
}
