package dev.elected.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.cluster.model.LoginCertificate;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.RootLogin;
import dev.elected.engine.all.Engines;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.support.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.output.TeeOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The operator's own client, through a relay that records what it sends to a cluster without TLS.
 */
@EndToEnd
class LoginTest {
  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.GUARDED)
  void itsPasswordIsEncryptedAndGoesToNoOtherServer(Engine engine, Scene scene) throws Exception {
    boolean etcd = engine.equals(Engine.ETCD);
    Kube.kubectl(
            "create",
            "secret",
            "generic",
            "etcd-credentials",
            "--from-literal=password=test-root-password",
            "-n",
            scene.namespace())
        .succeeded();
    Cluster cluster =
        scene.start(
            engine,
            etcd
                ? "replicas: 1, auth: {rootPasswordSecretRef: {name: etcd-credentials}}"
                : "replicas: 1, resources: {limits: {memory: 1Gi}}, jvmOptions: ['-XX:MaxRAMPercentage=50.0', '-Xlog:gc+init:file=/tmp/heap']");
    String password = etcd ? "test-root-password" : cluster.secret("credentials", "password");
    var relay = scene.own(new Relay(engine.port(), Pods.address(cluster.pod(1))));

    logIn(
        cluster,
        relay,
        password,
        etcd ? cluster.root().get("ca.crt") : cluster.secret("credentials", "login-ca.pem"));
    assertThat(relay.sent()).isNotEmpty().doesNotContain(password);
    String stranger = LoginCertificate.issue(scene.namespace(), Instant.now()).authority();
    assertThatThrownBy(() -> logIn(cluster, relay, password, stranger))
        .isInstanceOf(IOException.class);
    assertThat(relay.sent()).doesNotContain(password);
    assertThat(cluster.status().words()).doesNotContain("unencrypted");
    if (!etcd) {
      assertThat(cluster.kubectl("exec", cluster.podName(1), "--", "cat", "/tmp/heap").succeeded())
          .contains("Heap Max Capacity: 512M");
    }
  }

  private static void logIn(Cluster cluster, Relay relay, String password, String authority)
      throws IOException {
    var access =
        new MemberAccess(
            password,
            new RootLogin(List.of(password), ""),
            Map.of(),
            authority,
            PeerRoute.PLAIN,
            Map.of(),
            new AtomicReference<>(""));
    var addresses = new ClusterAddresses(cluster.namespace(), cluster.name(), "");
    try (MemberClient client =
        Engines.named(cluster.engine().name()).connect(addresses, relay.address(), access)) {
      if (cluster.engine().equals(Engine.ETCD)) {
        client.checksum(Optional.empty());
      } else {
        assertThat(client.accessRefusal()).isEmpty();
      }
    }
  }

  /** Listens on loopback, at the server's own port. */
  private static final class Relay implements AutoCloseable {
    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
    private final ServerSocket listener;

    Relay(int port, String server) throws IOException {
      listener = new ServerSocket(port, 10, InetAddress.getByName("127.0.0.77"));
      inBackground(
          () -> {
            while (true) {
              Socket client = listener.accept();
              var member = new Socket(server, port);
              inBackground(
                  () -> {
                    try (client) {
                      return member.getInputStream().transferTo(client.getOutputStream());
                    }
                  });
              inBackground(
                  () -> {
                    try (member) {
                      return client
                          .getInputStream()
                          .transferTo(new TeeOutputStream(sent, member.getOutputStream()));
                    }
                  });
            }
          });
    }

    private static void inBackground(Callable<Long> work) {
      Threads.CALLS.execute(new FutureTask<>(work));
    }

    String address() {
      return listener.getInetAddress().getHostAddress();
    }

    String sent() {
      return sent.toString(StandardCharsets.ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
      listener.close();
    }
  }
}
