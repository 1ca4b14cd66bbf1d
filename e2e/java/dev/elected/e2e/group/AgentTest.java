package dev.elected.e2e.group;

import static dev.elected.e2e.group.Workloads.STUBBORN;
import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The three ways in. */
@EndToEnd
class AgentTest {
  @Test
  void runsTheCommandOnlyOnTheLeaderAndHandsOverWithoutWaitingForTheLease(Scene scene) {
    Group group = Group.apply(scene, "job", "job", "mode: Agent, leaseDurationSeconds: 3600");
    String script = "echo \"$ELECTED_GROUP $ELECTED_MEMBER_ID $0 $1\"; (sleep 0.1 &); " + STUBBORN;
    Workloads.agents(
        scene,
        "job",
        2,
        Sandbox.nodes(),
        "run",
        "--stop-timeout-seconds=1",
        "--",
        "sh",
        "-c",
        script,
        "@/etc/passwd",
        "--größe ✓ *");
    var agents = new Agents(group);
    Status first = group.awaitMembers(2);
    String standby = group.others(first.leaderPod()).get(0);
    agents.awaitBeats(first.leaderPod(), first.term());
    assertThat(group.log(first.leaderPod()))
        .contains("job " + first.leaderId() + " @/etc/passwd --größe ✓ *");
    Wait.until("the standby to be Ready", () -> Pods.isReady(group.pod(standby)));
    assertThat(agents.processes(standby)).containsExactly("elected");
    assertThat(
            group.in(standby, "LC_ALL=C /elected/elected run echo $(printf '\\303\\266')").failed())
        .contains("Set LC_ALL=C.UTF-8");

    Status second = group.moveTo(standby);
    assertThat(agents.awaitBeats(standby, second.term()).getMin())
        .isGreaterThan(agents.beats(first.leaderPod(), first.term()).getMax());
    Wait.untilAsserted(
        "orphans to be collected",
        () -> assertThat(agents.processes(first.leaderPod())).containsExactly("elected"));

    group.in(
        standby,
        "for p in /proc/[0-9]*; do grep -qx sleep $p/comm && kill ${p#/proc/}; done; true");
    Status third = group.awaitLeaderAfter(second);
    assertThat(third.leaderPod()).isEqualTo(first.leaderPod());
    assertThat(third.at("/lastTerm/message").asText()).contains(standby, "status 143");
    assertThat(group.allows("job", "delete", "pod/" + standby)).isFalse();
    Wait.untilAsserted(
        "the command's status to be the container's",
        () ->
            assertThat(
                    Kube.json(group.pod(standby))
                        .at("/status/containerStatuses/0/lastState/terminated/exitCode")
                        .asInt())
                .isEqualTo(143));

    API.resource(group.pod(third.leaderPod())).delete();
    assertThat(group.awaitLeaderAfter(third).leaderPod()).isNotEqualTo(third.leaderPod());
    Wait.untilAsserted(
        "an Event",
        () ->
            assertThat(group.events())
                .anyMatch(one -> one.matches("TermEnded (PodDeleted|AgentStopped).*")));
  }

  @Test
  void theExampleControllerKeepsThePeerListOnEveryAgent(Scene scene) {
    Group group = Group.apply(scene, "ctl", "ctl", "mode: Agent");
    String script = Workloads.read("examples/agent/controller.sh").replace("$(", "$$(");
    Workloads.agents(
        scene, "ctl", 2, Sandbox.nodes(), "run", "--controller", "--", "sh", "-c", script);
    Status first = awaitPeerList(group, 2);
    assertThat(group.allows("ctl", "delete", "pod/" + first.leaderPod())).isTrue();
    Kube.kubectl("-n", group.namespace(), "scale", "deployment/ctl", "--replicas=3").succeeded();
    awaitPeerList(group, 3);
    Pods.delete(List.of(group.pod(first.leaderPod())));
    awaitPeerList(group, 3);
  }

  @Test
  void theSidecarRunsCommandHooksAndFollowsAPin(Scene scene) {
    String hook = "{exec: {command: [sh, -c, 'echo $0 $ELECTED_TERM >>/tmp/calls', %s]}}";
    Group group =
        Group.apply(
            scene,
            "side",
            "side",
            "mode: Agent, promote: %s, demote: %s"
                .formatted(hook.formatted("promote"), hook.formatted("demote")));
    Workloads.agents(scene, "side", 2, Sandbox.nodes(), "agent");
    var agents = new Agents(group);
    Status first = group.awaitMembers(2);
    String other = group.others(first.leaderPod()).get(0);
    Wait.until("the standby to be Ready", () -> Pods.isReady(group.pod(other)));
    JsonNode view = agents.get(first.leaderPod(), "leader");
    assertThat(view.get("leading").asBoolean()).isTrue();
    assertThat(view.get("remainingMillis").asLong()).isBetween(1L, 7000L);
    assertThat(agents.get(other, "leader").at("/leader/podName").asText())
        .isEqualTo(first.leaderPod());

    agents.post(first.leaderPod(), "resign", "term: " + first.term());
    assertThat(group.awaitLeaderAfter(first).leaderPod()).isEqualTo(other);
    group.edit("pinnedPodName: " + first.leaderPod());
    long term = group.awaitLeader(first.leaderPod()).term();
    assertThat(GroupTest.calls(group, first.leaderPod()))
        .containsExactly("promote " + first.term(), "demote " + first.term(), "promote " + term);
    assertThat(
            agents
                .post(first.leaderPod(), "state", "{term: %d, set: {a: b}}".formatted(first.term()))
                .path("error")
                .asText())
        .isEqualTo("lost-leadership");
  }

  @Test
  void aLeaderWhoseLeaseRanOutIsNotPublishedAgainWhenItsStoreFails(Scene scene) {
    Cluster etcd = scene.start(Engine.ETCD, "replicas: 1");
    Workloads.agents(scene, "job", 0, Sandbox.nodes(), "agent");
    // With no probe, the pod stays Ready while it is frozen.
    Kube.kubectl(
            "patch",
            "deployment/job",
            "-n",
            scene.namespace(),
            "-p",
            "spec: {replicas: 1, template: {spec: {containers: [{name: app, readinessProbe: null}]}}}")
        .succeeded();
    String spec = "mode: Agent, leaseDurationSeconds: 2, store: {clusterRef: {name: etcd}}";
    Group group = Group.apply(scene, "job", "job", spec);
    String leader = group.awaitMembers(1).leaderPod();
    Runnable noLeader = () -> assertThat(group.status().leaderPod()).isEmpty();

    try (var frozen = Pods.freeze(group.pod(leader))) {
      Wait.untilAsserted("the lease to run out", noLeader::run);
      Wait.throughout(Duration.ofSeconds(3), "no leader", noLeader);
      Pods.freeze(etcd.pod(1))
          .during(
              () -> {
                group.awaitReason("Degraded", "StoreUnavailable");
                noLeader.run();
              });
    }

    group.awaitLeader(leader);
  }

  @Test
  @Tag("soak")
  void aControllerRestartsAPeer(Scene scene) {
    Group group = Group.apply(scene, "ctl", "ctl", "mode: Agent");
    String script = "mkfifo /tmp/say; cat <>/tmp/say & cat >&2";
    Workloads.agents(
        scene, "ctl", 2, Sandbox.nodes(), "run", "--controller", "--", "sh", "-c", script);
    String leader = group.awaitMembers(2).leaderPod();
    String peer = group.others(leader).get(0);
    Wait.until("the snapshot", () -> group.log(leader).contains("snapshot"));
    group
        .in(
            leader,
            "echo '{\"id\":7,\"command\":\"restart\",\"peer\":%s}' >/tmp/say"
                .formatted(group.label(peer, "id")))
        .succeeded();
    Wait.untilAsserted(
        "the peer to be replaced",
        () ->
            assertThat(group.log(leader))
                .containsSubsequence("\"id\":7,\"ok\":true", "\"joined\"")
                .contains("\"left\""));
    assertThat(group.others(leader)).doesNotContain(peer);
  }

  @Test
  @Tag("soak")
  void theExamplesElect(Scene scene) {
    scene.apply(Workloads.read("examples/group.yaml"));
    scene.apply(
        Workloads.read("examples/agent/run.yaml")
            .replace("localhost/elected:dev", Workloads.IMAGE));
    new Group(scene.namespace(), "web", "web").awaitMembers(3);
    var worker = new Group(scene.namespace(), "worker", "worker");
    Status status = worker.awaitMembers(2);
    Wait.until(
        "the command",
        () -> worker.log(status.leaderPod()).contains("works in term " + status.term()));
    Kube.kubectl("-n", scene.namespace(), "rollout", "restart", "deployment/worker").succeeded();
    assertThat(worker.awaitRollout(2).term()).isGreaterThan(status.term());
  }

  private static Status awaitPeerList(Group group, int size) {
    Status status = group.awaitMembers(size);
    Wait.untilAsserted(
        "the peer list",
        () -> {
          String expected =
              group.pods().stream()
                  .map(pod -> group.label(Pods.name(pod), "id") + "=" + Pods.address(pod))
                  .sorted()
                  .collect(Collectors.joining(","));
          assertThat(group.others(""))
              .hasSize(size)
              .allSatisfy(
                  pod ->
                      assertThat(new Agents(group).get(pod, "state").at("/state/peers").asText())
                          .isEqualTo(expected));
        });
    return status;
  }
}
