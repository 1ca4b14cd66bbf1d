package dev.elected.e2e.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Old clusters whose clients, or whose members too, speak TLS under a CA of the user's. */
@Tag("soak")
@EndToEnd
@Execution(ExecutionMode.CONCURRENT)
class TlsSourceTest {
  private static final String OPENSSL =
      """
      cd "$0"
      openssl req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.crt -subj /CN=old-ca -days 30
      openssl req -x509 -newkey rsa:2048 -nodes -keyout tls.key -out tls.crt -subj /O=old -days 30 -CA ca.crt -CAkey ca.key \\
        -addext basicConstraints=CA:FALSE -addext "subjectAltName=DNS:*.old-headless.$1,DNS:old.$1"
      kubectl -n "$2" create secret generic old-tls --from-file ca.crt --from-file tls.crt --from-file tls.key
      """;

  @ParameterizedTest
  @CsvSource({"etcd, false", "etcd, true", "zookeeper, false", "zookeeper, true"})
  void servesTheOldClientsCertificatesUnderTheOldNames(
      String name, boolean peers, @TempDir Path keys, Scene scene) {
    Engine engine = Engine.named(name);
    Command.run(
            "bash",
            "-ec",
            OPENSSL,
            keys.toString(),
            scene.namespace() + ".svc." + Settings.DOMAIN,
            scene.namespace())
        .succeeded();
    String values =
        engine.equals(Engine.ETCD)
            ? "auth: {client: {secureTransport: true, enableAuthentication: true, existingSecret: old-tls}, peer: {secureTransport: %s}}"
            : "tls: {client: {enabled: true, auth: need, existingSecret: old-tls}, quorum: {enabled: %s}}";
    OldRelease old = OldRelease.chart(scene, engine, 3, values.formatted(peers));
    old.prepare();
    Cluster cluster = old.apply(spec -> spec.remove("tls"));
    assertThat(cluster.awaitReason("Stalled", "SourceRefused"))
        .contains("speaks TLS", "spec.tls.caSecretRef");
    cluster
        .kubectl(
            "create",
            "secret",
            "tls",
            "old-issuer",
            "--cert",
            keys + "/ca.crt",
            "--key",
            keys + "/ca.key")
        .succeeded();
    old.apply();
    old.awaitPhase("Following");
    old.beginCutOver();
    cluster.await("to give a vote", status -> status.at("/members/0/ready").asBoolean());
    if (engine.equals(Engine.ETCD)) {
      String member = "http://" + Pods.host(cluster.pod(4)) + ":2379/version";
      assertThat(Command.run("curl", "-sm", "5", member).output())
          .as("in plaintext")
          .doesNotContain("etcdserver");
    }
    old.awaitComplete();
    for (String address : List.of(old.serviceAddress(), old.podAddresses().get(0))) {
      Wait.untilAsserted(
          address + " to serve",
          () ->
              assertThat(overTls(engine, address, keys))
                  .containsPattern("\"health\":\"true\"|Mode: "));
    }
  }

  private static String overTls(Engine engine, String address, Path keys) {
    String script =
        engine.equals(Engine.ETCD)
            ? "curl -sm 5 --cacert ca.crt --cert tls.crt --key tls.key https://$1:2379/health"
            : "printf srvr | timeout 5 openssl s_client -quiet -connect $1:3181 -CAfile ca.crt -cert tls.crt -key tls.key -verify_hostname $1 -verify_return_error";
    return Command.run(
            "bash",
            "-c",
            "cd \"$0\" && " + script,
            keys.toString(),
            address.replaceFirst(":.*", ""))
        .output();
  }
}
