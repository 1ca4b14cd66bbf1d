package dev.elected.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.backup.Backups;
import dev.elected.e2e.group.Agents;
import dev.elected.e2e.group.Group;
import dev.elected.e2e.group.Workloads;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.RollWatch;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import dev.elected.e2e.user.Client;
import dev.elected.e2e.user.User;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** What the last release made and stored, under the operator of the working tree. */
@Tag("soak")
@Isolated
@EndToEnd
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReleaseUpgradeTest {
  private static final List<Engine> ENGINES = List.of(Engine.ZOOKEEPER, Engine.ETCD);
  private static final String SCHEDULE =
      "backup: {schedule: '* * * * *', keep: 2, destination: {persistentVolumeClaim: {claimName: backups}}}";

  private final List<Cluster> running = new ArrayList<>();
  private final List<Cluster> growing = new ArrayList<>();
  private final List<Cluster> deleted = new ArrayList<>();
  private final List<Group> groups = new ArrayList<>();
  private final Map<Cluster, Writer> writers = new HashMap<>();
  private final Map<Cluster, Set<String>> keys = new HashMap<>();
  private final Map<Object, Status> statuses = new HashMap<>();
  private final Map<Cluster, Map<String, String>> lives = new HashMap<>();
  private Cluster withRoot;
  private Scene home;
  private Sandbox.Outage quota;

  @BeforeAll
  void makeEverythingWithTheReleaseAndUpgrade(Scene scene, @TempDir Path directory) {
    home = scene;
    new Sandbox.Outage(() -> deploy("e2e/deploy"))
        .during(
            () -> {
              deploy("e2e/deploy-released");
              makeClusters();
              makeGroups();
              makeBackups(directory);
              beginGrowth(scene.another());
              running.forEach(cluster -> statuses.put(cluster, cluster.awaitReady()));
              groups.forEach(group -> statuses.put(group, group.awaitMembers(2)));
              Stream.concat(running.stream(), growing.stream())
                  .forEach(cluster -> lives.put(cluster, cluster.lives()));
            });
  }

  private static void deploy(String script) {
    List<Pod> old = Operator.pods();
    Command.run(script).succeeded();
    old.forEach(Pods::awaitGone);
    Operator.awaitLeader();
  }

  private void makeClusters() {
    for (Engine engine : ENGINES) {
      running.add(home.apply(engine, engine + "-plain", SCHEDULE));
      running.add(
          home.apply(
              engine,
              engine + "-secure",
              "tls: {}, storage: {log: {}}, podTemplate: {metadata: {labels: {team: a}}}, config: {%s: 300}"
                  .formatted(engine.config().harmlessKey())));
      deleted.add(home.apply(engine, engine + "-kept", "replicas: 1, tls: {}"));
    }
    home.applyYaml(
        "{apiVersion: v1, kind: Secret, metadata: {name: with-root-root}, stringData: {password: roots-own}}");
    withRoot =
        home.apply(
            Engine.ETCD, "with-root", "auth: {rootPasswordSecretRef: {name: with-root-root}}");
    withRoot.awaitReady();
    lives.put(withRoot, withRoot.lives());
    for (Cluster cluster : running) {
      cluster.awaitReady();
      writers.put(cluster, home.writeTo(cluster));
      keys.put(cluster, cluster.keysOn(1));
    }
    for (Cluster cluster : deleted) {
      cluster.awaitReady();
      home.writeTo(cluster).close();
      keys.put(cluster, cluster.keysOn(1));
      cluster.delete();
    }
  }

  private void makeGroups() {
    Workloads.web(home, "StatefulSet", "web", 2);
    groups.add(Group.apply(home, "web", "web", Workloads.PROBED + ", " + Workloads.HOOKED));
    groups.add(
        Group.apply(home, "job", "job", "mode: Agent, store: {clusterRef: {name: etcd-secure}}"));
    Workloads.agents(
        "localhost/elected:released", home, "job", 2, Sandbox.nodes(), "run", "sleep", "infinity");
    groups.add(Group.apply(home, "shared", "shared", "mode: Agent"));
    Workloads.agents("localhost/elected:released", home, "shared", 0, Sandbox.nodes(), "agent");
    String onDefault = "spec: {replicas: 2, template: {spec: {serviceAccountName: default}}}";
    Kube.merge(
        Kube.API.apps().deployments().inNamespace(home.namespace()).withName("shared"), onDefault);
    for (Group group : groups) {
      String standby = group.others(group.awaitMembers(2).leaderPod()).get(0);
      Wait.until("the standby to be Ready", () -> Pods.isReady(group.pod(standby)));
      group.moveTo(standby);
    }
  }

  private void makeBackups(Path directory) {
    try {
      var backups = new Backups(home, directory);
      ENGINES.forEach(
          engine -> backups.create(engine + "-old", plain(engine), backups.bucket("s3")));
      ENGINES.forEach(engine -> backups.await(engine + "-old", "Complete"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    plain(Engine.ETCD)
        .await("a scheduled backup", status -> status.at("/backup").has("lastSuccess"));
  }

  /** The quota holds each joiner back, so that its step is in flight during the upgrade. */
  private void beginGrowth(Scene scene) {
    for (Engine engine : ENGINES) {
      Cluster cluster = scene.start(engine, "replicas: 1");
      growing.add(cluster);
      writers.put(cluster, scene.writeTo(cluster));
    }
    quota = scene.quota("pods: 2");
    for (Cluster cluster : growing) {
      cluster.scale(3);
      cluster.await("a joiner", status -> status.at("/ledger").asText().contains("JOINING"));
    }
  }

  private Cluster plain(Engine engine) {
    return new Cluster(engine, home.namespace(), engine + "-plain");
  }

  @Test
  @Order(1)
  void restartsNoPodAndKeepsEveryLeaderAndTerm() {
    for (Cluster cluster : running) {
      cluster.edit("minReadySeconds: 1"); // Ready for this generation is the new operator's word.
      Status now = cluster.awaitReady();
      Status before = statuses.get(cluster);
      assertThat(List.of(now.leaderPod(), now.term()))
          .isEqualTo(List.of(before.leaderPod(), before.term()));
      // The release itself resets this time when busy cores make it miss an answer.
      assertThat(Instant.parse(now.at("/leader/electedTime").asText()))
          .isBefore(Operator.leadsSince());
      assertThat(cluster.lives()).isEqualTo(lives.get(cluster));
    }
    for (Group group : groups) {
      group.edit("leaseDurationSeconds: 9");
      assertSameLeader(group.awaitMembers(2), statuses.get(group));
      assertThat(group.moveTo(group.others(group.status().leaderPod()).get(0)).term())
          .isGreaterThan(statuses.get(group).term());
    }
  }

  @Test
  @Order(1)
  void givesOutFullNamesOnlyOnceTheCertificatesHaveThem() {
    for (Cluster cluster : running) {
      Map<String, String> connection =
          Wait.forValue(
              cluster + "'s full names",
              () ->
                  Optional.of(cluster.connection())
                      .filter(now -> now.get("endpoints").contains(Settings.DOMAIN)));
      for (String endpoint : connection.get("endpoints").split(",", -1)) {
        Client.of(cluster.engine(), Client.with(connection, "endpoints", endpoint))
            .put("/full", "name");
      }
    }
  }

  @Test
  @Order(10)
  void etcdWithAuthGetsItsMembersCertificatesAtItsNextRestart() {
    withRoot.edit("minReadySeconds: 1");
    assertThat(withRoot.awaitReady().words()).contains("members show each other no certificate");
    assertThat(withRoot.lives()).isEqualTo(lives.get(withRoot));
    Client.of(Engine.ETCD, withRoot.root()).put("/old", "kept");
    User user = User.apply(home, "app", withRoot, "path: /old");
    Wait.untilAsserted(
        "the advice", () -> assertThat(user.status().words()).contains("Restart the cluster"));

    try (var roll = new RollWatch(withRoot)) {
      withRoot.ask("restart").accepted();
      withRoot.await("to use TLS", status -> status.is("Ready") && status.at("/tls").isObject());
      assertThat(roll.mostAway()).isOne();
    }
    assertThat(withRoot.root()).containsEntry("password", "roots-own");
    assertThat(Client.of(Engine.ETCD, user.awaitReady()).get("/old")).isEqualTo("kept");
  }

  @Test
  @Order(9)
  void oldAgentsHandTheirStateToNewOnesAndTheSharedAccountLosesItsRights() {
    Group group = groups.get(2);
    var agents = new Agents(group);
    Status before = group.awaitMembers(2);
    assertThat(before.condition("Degraded").reason()).isEqualTo("SharedServiceAccount");
    agents.post(before.leaderPod(), "state", "{term: %d, set: {k: v}}".formatted(before.term()));

    Workloads.agents(home, "shared", 2, Sandbox.nodes(), "agent");
    Kube.kubectl("-n", home.namespace(), "rollout", "status", "deployment/shared", "--timeout=3m")
        .succeeded();
    Status after = group.await("to be whole", now -> now.is("Ready") && !now.is("Degraded"));
    assertThat(after.term()).isGreaterThan(before.term());
    assertThat(agents.get(after.leaderPod(), "state").at("/state/k").asText()).isEqualTo("v");
    assertThat(group.allows("default", "get", "secret/shared-agent")).isFalse();
  }

  private static void assertSameLeader(Status now, Status before) {
    assertThat(now.at("/leader")).isEqualTo(before.at("/leader"));
    assertThat(now.term()).isEqualTo(before.term());
  }

  @Test
  @Order(2)
  void finishesAResizeThatWasInFlight() {
    quota.close();
    growing.forEach(this::isWholeWithItsOldPods);
  }

  @Test
  @Order(3)
  void resizes() {
    running.forEach(cluster -> cluster.scale(4));
    running.forEach(Cluster::awaitReady);
    running.forEach(cluster -> cluster.scale(3));
    running.forEach(this::isWholeWithItsOldPods);
  }

  private void isWholeWithItsOldPods(Cluster cluster) {
    assertThat(cluster.awaitReady().replicas()).isEqualTo(3);
    writers.get(cluster).verify();
    writers.get(cluster).close();
    assertThat(cluster.lives()).containsAllEntriesOf(lives.get(cluster));
  }

  @Test
  @Order(4)
  void findsTheDataOnClaimsWhoseResourceIsGone() {
    for (Cluster cluster : deleted) {
      home.apply(cluster.engine(), cluster.name(), "replicas: 1, tls: {}").awaitReady();
      assertThat(cluster.keysOn(1)).containsAll(keys.get(cluster));
    }
  }

  @Test
  @Order(5)
  void restoresAnOldBackupAndGoesOnWithTheSchedule() {
    for (Engine engine : ENGINES) {
      Cluster copy =
          home.apply(
              engine,
              engine + "-copy",
              "replicas: 1, restoreFrom: {backupRef: {name: %s-old}}".formatted(engine));
      copy.awaitReady();
      assertThat(copy.keysOn(1)).containsAll(keys.get(plain(engine)));
    }
    JsonNode last = plain(Engine.ETCD).status().at("/backup/lastSuccess");
    plain(Engine.ETCD)
        .await(
            "another scheduled backup", status -> !status.at("/backup/lastSuccess").equals(last));
    assertThat(
            new Status(
                    Kube.json(Kube.custom("ElectedBackup", home.namespace(), "etcd-old").require()))
                .is("Ready"))
        .isTrue();
  }

  @Test
  @Order(6)
  void encryptsItsLoginFromTheNextRestart() {
    Cluster cluster = plain(Engine.ZOOKEEPER);
    assertThat(cluster.awaitReady().words()).contains("unencrypted");

    cluster.ask("restart").accepted();

    cluster.await(
        "to encrypt its login",
        status -> status.is("Ready") && !status.words().contains("unencrypted"));
    cluster.scale(2);
    cluster.awaitReady();
    assertThat(cluster.keysOn(1)).containsAll(keys.get(cluster));
  }
}
