package dev.elected.e2e.group;

import static dev.elected.e2e.group.Workloads.HOOKED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A group that is deleted and applied again, or restored. */
@EndToEnd
class GroupAgainTest {
  private static final String OWNED = "services,secrets,leases,roles,rolebindings";

  @Test
  void goesOnAboveItsLastTermOnceTheOldLeaderIsDemoted(Scene scene) {
    Workloads.web(scene, "StatefulSet", "db", 2);
    Group group = Group.apply(scene, "db", "db", HOOKED);
    Status last = group.moveTo(group.others(group.awaitMembers(2).leaderPod()).get(0));

    for (String cascade : List.of("background", "orphan", "foreground")) {
      group.delete("--cascade=" + cascade);
      scene.apply(group.manifest(HOOKED));
      Status next = group.awaitMembers(2);
      assertThat(next.term()).as(cascade).isEqualTo(last.term() + 1);
      assertThat(next.at("/lastTerm/reason").asText()).isEqualTo("GroupDeleted");
      assertThat(GroupTest.calls(group, last.leaderPod())).contains("demote " + last.term());
      last = next;
    }
    group.delete();
    Wait.untilAsserted(
        "one Lease to be left",
        () ->
            assertThat(
                    Kube.kubectl("get", "-n", scene.namespace(), OWNED, "-o", "name").succeeded())
                .isEqualTo("lease.coordination.k8s.io/db-election-term"));
  }

  @Test
  void agentsStartOnlyOnceALeaderThatHasNoAgentIsDemoted(Scene scene) {
    Workloads.web(scene, "StatefulSet", "db", 1);
    Group group = Group.apply(scene, "db", "db", HOOKED);
    Status last = group.awaitMembers(1);
    group.in(last.leaderPod(), "echo 500 >/tmp/demote").succeeded();

    group.delete();
    scene.apply(group.manifest("mode: Agent, " + HOOKED));
    group.await(
        "the failing hook",
        now -> now.condition("LeaderElected").message().matches("db-0 .*HTTP 500.*"));
    assertThat(group.resource().require().getMetadata().getAnnotations())
        .doesNotContainKey("elected.dev/uid");

    group.in(last.leaderPod(), "rm /tmp/demote").succeeded();
    group.awaitReason("Stalled", "SharedServiceAccount");
    assertThat(GroupTest.calls(group, last.leaderPod())).endsWith("demote " + last.term());
  }

  @Test
  @Tag("soak")
  void aRestoredGroupTakesItsObjectsAndStateBackAboveEveryTermThatItHad(Scene scene) {
    Group group = Group.apply(scene, "job", "job", "mode: Agent");
    Status first = startAgents(scene, group);
    var renewals =
        Kube.API.leases().inNamespace(scene.namespace()).withName("job-election-renewal");
    Wait.until("the first renewal", () -> renewals.get() != null);
    List<JsonNode> backup = backUp(group, OWNED + ",electedgroups");
    Status last = group.moveTo(group.others(first.leaderPod()).get(0));

    Scene other = scene.another();
    var restored = new Group(other.namespace(), "job", "job");
    JsonNode late =
        backup.stream()
            .filter(object -> object.at("/metadata/name").asText().equals("job-election-renewal"))
            .findFirst()
            .orElseThrow();
    // In Velero's order: the group before its Leases, and nothing that exists is overwritten.
    for (String kind :
        List.of("Secret", "Service", "ElectedGroup", "Lease", "RoleBinding", "Role")) {
      for (JsonNode object : backup) {
        if (object.get("kind").asText().equals(kind) && !object.equals(late)) {
          Kube.kubectlWith(object.toString(), "create", "-n", other.namespace(), "-f", "-");
        }
      }
      if (kind.equals("ElectedGroup")) {
        restored.awaitReason("LeaderElected", "WaitingForEarlierGroup");
      }
    }
    restored.await("the start", now -> now.term() > last.term());
    Kube.kubectlWith(late.toString(), "create", "-n", other.namespace(), "-f", "-").succeeded();
    Workloads.agents(other, "job", 1, Sandbox.nodes(), "agent");
    assertGoesOn(restored, last, 1);
    assertThat(
            Kube.kubectl(
                    "get",
                    "-n",
                    other.namespace(),
                    OWNED,
                    "-o",
                    "jsonpath={..ownerReferences[0].uid}")
                .succeeded()
                .split(" ", -1))
        .hasSize(6)
        .containsOnly(Kube.uid(restored.resource().require()));
    assertThat(restored.allows("job", "get", "secret/job-agent")).isTrue();
  }

  static Status startAgents(Scene scene, Group group) {
    Workloads.agents(scene, "job", 2, Sandbox.nodes(), "agent");
    Status status = group.awaitMembers(2);
    write(group, status);
    return status;
  }

  static void write(Group group, Status as) {
    JsonNode answer =
        new Agents(group)
            .post(as.leaderPod(), "state", "{term: %d, set: {k: v}}".formatted(as.term()));
    assertThat(answer.at("/state/k").asText()).isEqualTo("v");
  }

  static void assertGoesOn(Group group, Status last, int pods) {
    Status now = group.awaitMembers(pods);
    assertThat(now.term()).isGreaterThan(last.term());
    assertThat(new Agents(group).get(now.leaderPod(), "state").at("/state/k").asText())
        .isEqualTo("v");
  }

  /** As Velero restores them: with no UID, owner, status or address. */
  private static List<JsonNode> backUp(Group group, String kinds) {
    JsonNode items =
        Kube.yaml(Kube.kubectl("get", "-n", group.namespace(), kinds, "-o", "json").succeeded())
            .get("items");
    for (JsonNode item : items) {
      ((ObjectNode) item).remove("status");
      ((ObjectNode) item.get("metadata")).retain("name", "labels", "annotations", "finalizers");
    }
    return items.valueStream().toList();
  }
}
