package dev.elected.e2e.group;

import static dev.elected.e2e.group.Workloads.PROBED;
import static dev.elected.e2e.group.Workloads.STUBBORN;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Isolated;

/** Each fault is put at once to both modes on all three stores. */
@EndToEnd
@Isolated
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GroupFaultTest {
  private static final String SAFE_NODE = "node1";

  private final List<Group> probed = new ArrayList<>();
  private final List<Group> strict = new ArrayList<>();
  private Group failsafe;
  private Cluster etcd;
  private String victim;

  @BeforeAll
  void start(Scene scene) {
    victim = Pods.node(Operator.awaitLeader()).equals("node2") ? "node3" : "node2";
    String single =
        "replicas: 1, podTemplate: {spec: {nodeSelector: {kubernetes.io/hostname: "
            + SAFE_NODE
            + "}}}";
    etcd = scene.apply(Engine.ETCD, single);
    Cluster zooKeeper = scene.apply(Engine.ZOOKEEPER, single);
    Workloads.web(scene, "Deployment", "web", 3);
    etcd.awaitReady();
    zooKeeper.awaitReady();
    for (String store : List.of("lease", etcd.name(), zooKeeper.name())) {
      String spec = store.equals("lease") ? "" : ", store: {clusterRef: {name: " + store + "}}";
      probed.add(Group.apply(scene, "web-" + store, "web", PROBED + spec));
      strict.add(agents(scene, "run-" + store, spec));
    }
    failsafe =
        agents(
            scene,
            "safe",
            ", renewal: Failsafe, leaseDurationSeconds: 2, store: {clusterRef: {name: etcd}}");
  }

  @Test
  @Order(1)
  void aFrozenLeadersWriteIsRefusedOnceItThaws() {
    Map<Group, Status> before = leadOnVictim(strict);
    var freezes =
        strict.stream()
            .map(group -> Pods.freeze(group.pod(before.get(group).leaderPod())))
            .toList();
    try {
      for (Group group : strict) {
        Status after = group.awaitLeaderAfter(before.get(group));
        assertThat(write(group, after, "new")).isEmpty();
      }
    } finally {
      freezes.forEach(Sandbox.Outage::close);
    }
    for (Group group : strict) {
      var agents = new Agents(group);
      Status old = before.get(group);
      assertThat(write(group, old, "stale")).isEqualTo("lost-leadership");
      Wait.untilAsserted(
          "the thawed agent to stop its command and catch up",
          () -> {
            assertThat(agents.processes(old.leaderPod())).containsExactly("elected");
            assertThat(agents.get(old.leaderPod(), "state").at("/state/by").asText())
                .isEqualTo("new");
          });
    }
  }

  @Test
  @Order(2)
  void onlyAFailsafeLeaderOutlastsItsStore() {
    Group plain = strict.get(1);
    Map<Group, Status> before = leadOnVictim(List.of(plain, failsafe));
    String leader = before.get(plain).leaderPod();
    Pods.freeze(etcd.pod(1))
        .during(
            () ->
                Wait.until(
                    "the Strict leader to stop",
                    () -> new Agents(plain).processes(leader).equals(List.of("elected"))));
    assertThat(plain.awaitLeaderAfter(before.get(plain)).leaderPod()).isEqualTo(leader);
    assertThat(write(failsafe, before.get(failsafe), "the same term")).isEmpty();
  }

  @Test
  @Order(3)
  void aLeaderThatIsCutOffStopsBeforeItsSuccessorStarts() {
    Map<Group, Status> before = leadOnVictim(all());
    Map<Group, Status> after = failOver("partition", before, Sandbox.isolate(victim));
    for (Group group : withAgents()) {
      var agents = new Agents(group);
      Status old = before.get(group);
      Status next = after.get(group);
      assertThat(agents.awaitBeats(next.leaderPod(), next.term()).getMin())
          .isGreaterThan(agents.awaitBeats(old.leaderPod(), old.term()).getMax());
    }
  }

  @Test
  @Order(4)
  void aLeaderThatLosesPowerIsReplaced() {
    Map<Group, Status> before = leadOnVictim(all());
    failOver("power loss", before, Sandbox.powerOff(victim));
  }

  private Map<Group, Status> failOver(
      String fault, Map<Group, Status> before, Sandbox.Outage outage) {
    Instant began = Instant.now();
    try (outage) {
      Map<Group, Status> after =
          all().stream()
              .collect(toMap(group -> group, group -> group.awaitLeaderAfter(before.get(group))));
      assertThat(Sandbox.isReady(victim)).as("Kubernetes has not noticed yet").isTrue();
      for (Group group : all()) {
        assertThat(Pods.node(group.pod(after.get(group).leaderPod()))).isNotEqualTo(victim);
        Wait.until(
            "the Service to follow",
            () ->
                Kube.podsBehind(group.namespace(), group.name() + "-leader")
                    .equals(List.of(after.get(group).leaderPod())));
      }
      for (Group group : withAgents()) {
        double started =
            new Agents(group)
                .awaitBeats(after.get(group).leaderPod(), after.get(group).term())
                .getMin();
        System.out.printf(
            "figure: %s, %s: the next command ran after %.2f s%n",
            fault, group.name(), started - began.toEpochMilli() / 1000.0);
      }
      return after;
    }
  }

  private Map<Group, Status> leadOnVictim(List<Group> groups) {
    for (Group group : groups) {
      group.awaitMembers(probed.contains(group) ? 3 : 2);
      if (!probed.contains(group)) {
        Wait.until(
            group.name() + "'s agents to be Ready",
            () -> group.pods().stream().allMatch(Pods::isReady));
      }
      String pod =
          Pods.name(
              group.pods().stream()
                  .filter(one -> Pods.node(one).equals(victim))
                  .findFirst()
                  .orElseThrow());
      group.edit("pinnedPodName: " + pod);
    }
    return groups.stream().collect(toMap(group -> group, GroupFaultTest::unpin));
  }

  private static Status unpin(Group group) {
    Status status = group.awaitLeader(group.status().resource().at("/spec/pinnedPodName").asText());
    group.edit("pinnedPodName: null");
    if (group.status().resource().at("/spec/mode").asText().equals("Agent")) {
      new Agents(group).awaitBeats(status.leaderPod(), status.term());
    }
    return status;
  }

  /** Writes as that leader in that term, and returns the error if there is one. */
  private static String write(Group group, Status as, String value) {
    var answer =
        new Agents(group)
            .post(as.leaderPod(), "state", "{term: %d, set: {by: %s}}".formatted(as.term(), value));
    return answer.at("/state/by").asText().equals(value) ? "" : answer.get("error").asText();
  }

  private Group agents(Scene scene, String name, String spec) {
    Group group = Group.apply(scene, name, name, "mode: Agent" + spec);
    Workloads.agents(
        scene,
        name,
        2,
        List.of(SAFE_NODE, victim),
        "run",
        "--stop-timeout-seconds=1",
        "--",
        "sh",
        "-c",
        STUBBORN);
    return group;
  }

  private List<Group> withAgents() {
    return Stream.concat(strict.stream(), Stream.of(failsafe)).toList();
  }

  private List<Group> all() {
    return Stream.concat(probed.stream(), withAgents().stream()).toList();
  }
}
