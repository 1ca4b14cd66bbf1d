package dev.elected.e2e.security;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.ops.Plugin;
import dev.elected.e2e.support.ClientEndpoint;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Store;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Mutual TLS, as the engines' own clients meet it. */
@EndToEnd
class TlsTest {
  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.LIGHT)
  void letsInOnlyItsOwnClientsAndResizesWithNoRestart(Engine engine, Scene scene) {
    assumeTrue(Engine.guarded().contains(engine));
    Cluster cluster = scene.start(engine, "replicas: 1, tls: {}");
    Writer writer = scene.writeTo(cluster);
    String first = Pods.life(cluster.pod(1));
    cluster.scale(3);
    cluster.awaitReady();
    assertThat(Pods.life(cluster.pod(1))).isEqualTo(first);
    assertThat(Instant.parse(cluster.status().at("/tls/expiryTime").asText()))
        .isAfter(Instant.now().plus(Duration.ofDays(360)));

    ClientEndpoint endpoint = engine.endpoint(cluster.pod(3));
    Map<String, String> foreign = new HashMap<>(keysOfAnother(engine, scene));
    foreign.put("ca.crt", endpoint.keys().get("ca.crt"));
    awaitEntry(engine, endpoint);
    assertThat(
            Stream.of(Map.<String, String>of(), onlyTheCa(endpoint), foreign)
                .parallel()
                .map(keys -> getsIn(engine, endpoint.with(keys)))
                .toList())
        .as("in plaintext, with no certificate, and with another cluster's")
        .containsExactly(false, false, false);
    assertThat(asAPeer(cluster, endpoint))
        .as("a client's certificate on the peer port")
        .containsPattern("alert|reset");

    cluster.scale(2);
    cluster.awaitReady();
    writer.verify();
    Secrecy.verify(cluster, endpoint.keys().get("tls.key").lines().toList().get(1));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.LIGHT_GUARDED)
  void takesAUsersCaAndCanDoWithoutClientCertificates(
      Engine engine, Scene scene, @TempDir Path directory) throws IOException {
    Cluster cluster =
        scene.apply(
            engine,
            "replicas: 1, tls: {caSecretRef: {name: ca}, clientAuth: None, plaintext: Allow}");
    assertThat(cluster.awaitReason("Stalled", "SecretUnusable"))
        .contains("spec.tls.caSecretRef", "does not exist");
    String key = directory.resolve("key").toString();
    Path authority = directory.resolve("ca");
    Command.run("openssl", "genrsa", "-traditional", "-out", key).succeeded();
    Command.run(
            "openssl",
            "req",
            "-x509",
            "-key",
            key,
            "-subj",
            "/CN=ours",
            "-out",
            authority.toString())
        .succeeded();
    cluster
        .kubectl("create", "secret", "tls", "ca", "--key", key, "--cert", authority.toString())
        .succeeded();
    cluster.awaitReady();

    ClientEndpoint endpoint =
        engine.endpoint(cluster.pod(1)).with(Map.of("ca.crt", Files.readString(authority)));
    awaitEntry(engine, endpoint);
    awaitEntry(engine, endpoint.with(Map.of()));

    cluster.edit("tls: {plaintext: Deny}");
    cluster.awaitReady();
    endpoint = engine.endpoint(cluster.pod(1)).with(endpoint.keys());
    awaitEntry(engine, endpoint);
    assertThat(getsIn(engine, endpoint.with(Map.of()))).isFalse();
    if (engine.equals(Engine.ZOOKEEPER)) {
      cluster.edit("tls: {clientAuth: Required}");
      cluster.awaitReady();
      assertTheProbesPortTakesNoSession(cluster);
    }
  }

  private static void assertTheProbesPortTakesNoSession(Cluster cluster) {
    Function<String, Command> inPod = script -> cluster.shell(1, script);
    assertThat(inPod.apply("echo srvr | nc 127.0.0.1 2182").succeeded()).contains("Mode: leader");
    assertThat(inPod.apply("zkCli.sh -server 127.0.0.1:2182 ls /").output())
        .contains("KeeperErrorCode")
        .doesNotContain("[zookeeper", "zookeeper]");
    assertThat(
            new Plugin(cluster.namespace())
                .run("client", cluster.name(), "--", "ls", "/")
                .succeeded())
        .contains("zookeeper]");
  }

  private static void awaitEntry(Engine engine, ClientEndpoint endpoint) {
    Wait.until("a write with " + endpoint.keys().keySet(), () -> getsIn(engine, endpoint));
  }

  static boolean getsIn(Engine engine, ClientEndpoint endpoint) {
    try (Store store = engine.client().apply(endpoint)) {
      store.write(UUID.randomUUID().toString());
      return true;
    } catch (Store.Unavailable refused) {
      return false;
    }
  }

  private static Map<String, String> onlyTheCa(ClientEndpoint endpoint) {
    return Map.of("ca.crt", endpoint.keys().get("ca.crt"));
  }

  private static String asAPeer(Cluster cluster, ClientEndpoint endpoint) {
    Pod pod = cluster.pod(3);
    int port = cluster.engine().equals(Engine.ETCD) ? 2380 : 3888;
    return Command.run(
            "timeout",
            "20",
            "openssl",
            "s_client",
            "-quiet",
            "-connect",
            Pods.address(pod) + ":" + port,
            "-cert",
            endpoint.file("tls.crt").toString(),
            "-key",
            endpoint.file("tls.key").toString())
        .output();
  }

  private static Map<String, String> keysOfAnother(Engine engine, Scene scene) {
    ObjectNode manifest = engine.example("tls: {}, hibernate: true");
    manifest.withObjectProperty("metadata").put("name", "other");
    scene.apply(manifest.toString());
    var other = new Cluster(engine, scene.namespace(), "other");
    Wait.until(
        "another cluster's keys",
        () ->
            API.secrets().inNamespace(scene.namespace()).withName("other-certificates").get()
                != null);
    return Map.of(
        "tls.crt",
        other.secret("certificates", "server.crt"),
        "tls.key",
        other.secret("certificates", "server.key"));
  }
}
