package dev.elected.e2e.group;

import static dev.elected.e2e.group.Workloads.HOOKED;
import static dev.elected.e2e.group.Workloads.PROBED;
import static dev.elected.e2e.group.Workloads.STUBBORN;
import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups while the operator is down, or cannot reach them. */
@EndToEnd
@Isolated
class GroupOperatorTest {
  @Test
  void aRestartKeepsLeadersAndResumesAPromotionWhileAgentsNeedNoOperator(Scene scene) {
    Workloads.web(scene, "StatefulSet", "db", 1);
    Group steady = Group.apply(scene, "steady", "db", PROBED);
    Group hooked = Group.apply(scene, "db", "db", HOOKED);
    hooked.awaitLeader("db-0");
    Workloads.web(scene, "StatefulSet", "db", 2);
    Group job = Group.apply(scene, "job", "job", "mode: Agent");
    Workloads.agents(
        scene,
        "job",
        2,
        Sandbox.nodes(),
        "run",
        "--stop-timeout-seconds=0",
        "--",
        "sh",
        "-c",
        STUBBORN);
    Status kept = steady.awaitMembers(2);
    hooked.awaitMembers(2);
    hooked.in("db-1", "echo 202 >/tmp/promote").succeeded();
    hooked.ask("switchover", "");
    long term = hooked.await("a promotion", now -> now.at("/promotion").isObject()).term();
    Status old = job.awaitMembers(2);
    String standby = job.others(old.leaderPod()).get(0);
    Wait.until("the standby to be Ready", () -> Pods.isReady(job.pod(standby)));

    Operator.stop()
        .during(
            () -> {
              API.leases().inNamespace(scene.namespace()).withName("steady-election").delete();
              hooked.in("db-1", "rm /tmp/promote").succeeded();
              API.resource(job.pod(old.leaderPod())).delete();
              new Agents(job).awaitBeats(standby, old.term() + 1);
            });

    assertThat(hooked.awaitLeader("db-1").term()).isEqualTo(term);
    assertThat(job.awaitLeader(standby).term()).isEqualTo(old.term() + 1);
    Wait.until(
        "the record",
        () ->
            API.leases().inNamespace(scene.namespace()).withName("steady-election").get() != null);
    assertThat(steady.status().at("/leader")).isEqualTo(kept.at("/leader"));
    assertThat(steady.status().term()).isEqualTo(kept.term());
  }

  @Test
  @Tag("soak")
  void anOperatorThatIsCutOffFromOtherNodesDeposesNobody(Scene scene) {
    Workloads.web(scene, "Deployment", "web", 3);
    Group group = Group.apply(scene, "web", "web", PROBED + ", leaseDurationSeconds: 3");
    group.awaitMembers(3);
    Pod operator = Operator.awaitLeader();
    var remote =
        group.pods().stream().filter(pod -> !Pods.node(pod).equals(Pods.node(operator))).toList();
    Status before = group.moveTo(Pods.name(remote.get(0)));
    String drop =
        "add table ip cut; add chain ip cut out { type filter hook prerouting priority -400; };"
            + " add rule ip cut out ip saddr %s ip daddr { %s } drop";
    nft(
        operator,
        drop.formatted(
            Pods.address(operator),
            remote.stream().map(Pods::address).collect(Collectors.joining(","))));
    new Sandbox.Outage(() -> nft(operator, "delete table ip cut"))
        .during(
            () -> {
              group.awaitReason("Degraded", "PodsUnreachable");
              Wait.throughout(
                  Duration.ofSeconds(9),
                  "the leader",
                  () -> assertThat(group.status().leaderPod()).isEqualTo(before.leaderPod()));
            });
    assertThat(group.awaitMembers(3).term()).isEqualTo(before.term());
  }

  @Test
  void followsAllAgentGroupsOfANamespaceThroughOneWatch(Scene scene) {
    long before = leaseWatches();

    IntStream.range(0, 10)
        .mapToObj(number -> Group.apply(scene, "job" + number, "job", "mode: Agent"))
        .toList()
        .forEach(group -> group.await("a status", status -> status.at("/conditions").isArray()));

    assertThat(leaseWatches()).isBetween(1L, before + 1);
  }

  private static long leaseWatches() {
    return Kube.sumOfMetrics(
        line -> line.matches("apiserver_longrunning_requests.*resource=\"leases\".*"));
  }

  @Test
  @Tag("soak")
  void saysSoWhileItCannotWatchThePodsAndKeepsTheLeader(Scene scene) {
    Workloads.web(scene, "Deployment", "web", 2);
    Group group = Group.apply(scene, "web", "web", PROBED);
    Status before = group.awaitMembers(2);

    Operator.revoke("pods", "list", "watch")
        .during(
            () -> {
              Wait.lasting(Duration.ofMinutes(1)); // A watch outlives the right to it by up to two.
              assertThat(group.awaitReason("Degraded", "PodsNotWatched")).contains("forbidden");
            });

    assertThat(group.awaitMembers(2).term()).isEqualTo(before.term());
  }

  @Test
  @Tag("soak")
  void aReplicaThatHasNeverSeenThePodsSaysSoAndDeposesNobody(Scene scene) {
    Workloads.web(scene, "Deployment", "web", 2);
    Group group = Group.apply(scene, "web", "web", PROBED);
    Status before = group.awaitMembers(2);

    Operator.revoke("pods", "list", "watch")
        .during(
            () -> {
              Pods.delete(Operator.pods());
              assertThat(group.awaitReason("Degraded", "PodsNotWatched"))
                  .contains("No new leader can be chosen", "forbidden");
            });

    Operator.awaitLeader();
    assertThat(group.awaitMembers(2).term()).isEqualTo(before.term());
  }

  @ParameterizedTest
  @Tag("soak")
  @ValueSource(strings = {"etcd", "zookeeper"})
  void movesToAnotherStoreAndSurvivesADeletionBehindTheOperatorsBack(String engine, Scene scene) {
    String stored =
        "mode: Agent, store: {clusterRef: {name: "
            + scene.start(Engine.named(engine), "replicas: 1").name()
            + "}}";
    var group = new Group(scene.namespace(), "job", "job");
    scene.apply(group.manifest("mode: Agent"));
    Status first = GroupAgainTest.startAgents(scene, group);

    group.delete();
    scene.apply(group.manifest(stored));
    Status second = group.awaitMembers(2);
    assertThat(second.term()).isEqualTo(first.term() + 1);
    assertThat(new Agents(group).get(second.leaderPod(), "state").get("state")).isEmpty();
    GroupAgainTest.write(group, second);

    Operator.stop()
        .during(
            () -> {
              Kube.merge(group.resource(), "metadata: {finalizers: null}");
              group.delete();
              scene.apply(group.manifest(stored));
            });
    GroupAgainTest.assertGoesOn(group, second, 2);
  }

  private static void nft(Pod on, String commands) {
    Command.run(
            "e2e/sandbox/sandbox", "on", Pods.node(on).substring("node".length()), "nft", commands)
        .succeeded();
  }
}
