package dev.elected.e2e.user;

import static dev.elected.e2e.support.Kube.API;
import static dev.elected.e2e.user.Client.assertDenied;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.backup.Backups;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Disks;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Users and root, through all that replaces a cluster's members or data. */
@EndToEnd
class UserSurvivalTest {

  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.LIGHT_GUARDED)
  void aRestoreBringsBackTheDataButNotTheLoginsOfThatTime(
      Engine engine, Scene scene, @TempDir Path directory) throws IOException {
    restore(engine, "replicas: 1, auth: {}", scene, directory);
  }

  @Tag("soak")
  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.GUARDED)
  void soDoesOneWithTls(Engine engine, Scene scene, @TempDir Path directory) throws IOException {
    restore(engine, "replicas: 1, auth: {}, tls: {}", scene, directory);
  }

  private static void restore(Engine engine, String spec, Scene scene, Path directory)
      throws IOException {
    Cluster cluster = scene.apply(engine, spec);
    var backups = new Backups(scene, directory);
    User kept = User.apply(scene, "kept", cluster, "");
    User gone = User.apply(scene, "gone", cluster, "path: " + kept.path());
    cluster.awaitReady();
    String key = kept.path() + "/key";
    Client.of(engine, kept.awaitReady()).put(key, "backed up");
    Map<String, String> goneSecret = gone.awaitReady();
    Map<String, String> oldRoot = cluster.root();
    backups.create("backup", cluster, backups.bucket("s3"));
    backups.await("backup", "Complete");
    Map<String, String> oldName = kept.secret();
    kept.edit("username: renamed");
    kept.awaitNew("username", oldName);

    cluster.delete();
    kept.awaitStalled("ClusterNotFound");
    gone.resource().delete();
    assertThat(gone.resource().get()).isNull();
    cluster.kubectl("delete", "pvc", "--selector", Cluster.LABEL).succeeded();
    Wait.until(
        "the Secrets to go with the claims",
        () ->
            API.secrets()
                .inNamespace(scene.namespace())
                .withLabel(Cluster.LABEL)
                .list()
                .getItems()
                .isEmpty());
    User later = User.apply(scene, "later", cluster, "path: " + kept.path());

    scene.apply(engine, spec + ", restoreFrom: {backupRef: {name: backup}}").awaitReady();
    String address =
        API.services()
            .inNamespace(scene.namespace())
            .withName(cluster.podName(1))
            .require()
            .getSpec()
            .getClusterIP();
    String host = "%s.%s.svc.%s".formatted(cluster.podName(1), scene.namespace(), Settings.DOMAIN);
    Wait.until(
        "DNS to forget the deleted Service",
        () -> InetAddress.getByName(host).equals(InetAddress.getByName(address)));

    assertThat(cluster.root().get("password")).isNotEqualTo(oldRoot.get("password"));
    for (Map<String, String> secret :
        List.of(cluster.root(), kept.awaitReady(), later.awaitReady())) {
      assertThat(Client.of(engine, secret).get(key)).isEqualTo("backed up");
    }
    for (Map<String, String> old : List.of(goneSecret, oldRoot, oldName)) {
      Map<String, String> secret =
          Client.with(
              kept.secret(), "username", old.get("username"), "password", old.get("password"));
      assertDenied(() -> Client.of(engine, secret).get(key));
    }
  }

  @Tag("soak")
  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.GUARDED)
  void aLoginWorksAfterAResizeAReplacementAndARecovery(Engine engine, Scene scene) {
    scene.applyYaml(
        "{apiVersion: v1, kind: Secret, metadata: {name: root}, stringData: {password: roots-first}}");
    Cluster cluster =
        scene.start(engine, "replicas: 1, auth: {rootPasswordSecretRef: {name: root}}");
    User user = User.apply(scene, "app", cluster, "");
    String key = user.path() + "/key";
    Client.of(engine, user.awaitReady()).put(key, "kept");
    String password = user.secret().get("password");

    cluster.scale(3);
    cluster.awaitReady();
    Wait.untilAsserted(
        "the new members",
        () -> assertThat(user.secret()).containsEntry("endpoints", cluster.endpointsFor(3)));
    cluster.edit("paused: true");
    cluster.awaitReason("Progressing", "Paused");
    Kube.editSecret(scene.namespace(), "root", "password", "roots-second");
    Client.of(engine, Client.with(cluster.root(), "password", "roots-second"))
        .awaitValue(key, "kept");
    cluster.edit("paused: false");

    String claim = Kube.uid(cluster.claim(1).require());
    cluster.askToReplace(1).accepted();
    Wait.until("a new disk", () -> !cluster.claims().containsValue(claim));
    cluster.awaitReady();
    Client.of(engine, user.secret()).put(key, "still kept");
    Client.of(engine, Client.onlyAt(3, user.secret())).awaitValue(key, "still kept");
    assertThat(Client.of(engine, Client.onlyAt(1, user.secret())).get(key)).isEqualTo("still kept");

    Disks.blank(cluster, 1, 2);
    cluster.awaitReason("Degraded", "DisksLost");
    cluster.askToRecover().accepted();
    cluster.await("to be founded anew", status -> status.incarnation() == 2);
    cluster.awaitReady();
    assertThat(user.awaitReady()).containsEntry("password", password);
    assertThat(Client.of(engine, user.secret()).get(key)).isEqualTo("still kept");
    assertThat(Client.of(engine, cluster.root()).get(key)).isEqualTo("still kept");
  }

  /** The spare's name is in the members' certificate, and the users' Secrets never list it. */
  @Tag("soak")
  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.GUARDED)
  void aLoginWorksOverTlsAfterEveryMemberHasMoved(Engine engine, Scene scene) {
    Cluster cluster = scene.start(engine, "firstMemberID: 21, auth: {}, tls: {}");
    User user = User.apply(scene, "app", cluster, "");
    Map<String, String> secret = user.awaitReady();
    String key = user.path() + "/key";
    Client.of(engine, secret).put(key, "kept");
    Map<String, String> claims = cluster.claims();

    cluster.edit("storage: {storageClassName: fast}");
    cluster.awaitMoves();

    cluster.awaitReady();
    assertThat(cluster.claims().values()).doesNotContainAnyElementsOf(claims.values());
    assertThat(user.secret()).isEqualTo(secret);
    for (int member = 1; member <= 3; member++) {
      assertThat(Client.of(engine, Client.onlyAt(member, secret)).get(key)).isEqualTo("kept");
    }
  }

  @Tag("soak")
  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.GUARDED)
  void aRenewedCertificateReachesTheSecretAndWorks(Engine engine, Scene scene) {
    Cluster cluster =
        scene.start(
            engine,
            "replicas: 1, auth: {}, tls: {certificateLifetimeSeconds: 150, caLifetimeSeconds: 300}");
    User user = User.apply(scene, "app", cluster, "login: Certificate");
    Map<String, String> secret = user.awaitReady();
    Client.of(engine, secret).put(user.path() + "/key", "kept");
    // The second renewal is under the next CA.
    for (int renewal = 0; renewal < 2; renewal++) {
      String expiry = cluster.status().at("/tls/expiryTime").asText();
      secret = user.awaitNew("tls.crt", secret);
      cluster.await(
          "to be renewed",
          status -> status.is("Ready") && !status.at("/tls/expiryTime").asText().equals(expiry));
      assertThat(Client.of(engine, secret).get(user.path() + "/key")).isEqualTo("kept");
    }
  }
}
