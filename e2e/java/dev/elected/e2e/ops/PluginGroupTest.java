package dev.elected.e2e.ops;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The plugin on the example group, whose pods have a shell. */
@EndToEnd
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PluginGroupTest {
  private Plugin plugin;

  @BeforeAll
  void startGroup(Scene scene) {
    plugin = new Plugin(scene.namespace());
    scene.apply(Plugin.read(Path.of("examples/group.yaml")));
    awaitWhole();
  }

  private Status status() {
    return new Status(Kube.json(Kube.custom("ElectedGroup", plugin.namespace(), "web").require()));
  }

  private Status awaitWhole() {
    return Wait.forValue(
        "three eligible pods and a leader",
        () ->
            Optional.of(status())
                .filter(
                    now ->
                        now.is("Ready")
                            && now.at("/members")
                                .findValuesAsText("eligible")
                                .equals(List.of("true", "true", "true"))));
  }

  private void edit(String spec) {
    Kube.merge(Kube.custom("ElectedGroup", plugin.namespace(), "web"), "spec: {" + spec + "}");
  }

  @Test
  void execRunsOnTheLeaderAndPassesOnInputWordsAndExitCode(@TempDir Path directory)
      throws IOException {
    String leader = awaitWhole().leaderPod();
    String script =
        "exec kubectl elected exec web -n $0 -- sh -c 'hostname; cat; echo \"$@\"; exit 7' - \"$(cat $1)\" '$(id)' @x -n";
    Path word = Files.writeString(directory.resolve("word"), "größe");
    var run =
        Plugin.start("input\n", List.of("sh", "-c", script, plugin.namespace(), word.toString()));
    assertThat(run.exitCode()).as(run.err()).isEqualTo(7);
    assertThat(run.out()).isEqualTo(leader + "\ninput\ngröße $(id) @x -n\n");
    assertThat(plugin.feed("input", "exec", "--stdin=false", "web", "--", "cat").succeeded())
        .isEmpty();
    assertThat(plugin.feed("input", "exec", "-i", "web", "--", "cat").succeeded())
        .isEqualTo("input");
  }

  @Test
  void execWaitsThroughAnElectionThatEventsReports(Scene scene) {
    String old = awaitWhole().leaderPod();
    var events = scene.own(plugin.run("events", "web", "-o", "json"));
    events.awaitOutput(old + " leads");
    edit("failover: Manual");
    Wait.until("the edit to be seen", () -> status().is("Ready"));
    API.pods().inNamespace(plugin.namespace()).withName(old).delete();

    var exec = scene.own(plugin.run("exec", "web", "--", "hostname"));
    exec.awaitOutput("Waiting: ");
    edit("failover: Automatic");

    assertThat(exec.succeeded().strip()).isNotEqualTo(old).isEqualTo(awaitWhole().leaderPod());
    events.awaitOutput(old + " is no longer a member");
    events.awaitOutput(status().leaderPod() + " leads in term " + status().term());
    assertThat(events.lines())
        .extracting(line -> line.path("reason").asText())
        .contains("MemberJoined", "MemberLeft");
  }

  @Test
  void switchesOverToTheNamedPod() {
    Status before = awaitWhole();
    String next =
        before.at("/members").findValuesAsText("podName").stream()
            .filter(pod -> !pod.equals(before.leaderPod()))
            .findFirst()
            .orElseThrow();
    JsonNode result = plugin.run("switchover", "eg/web", next, "-o", "YAML").json();
    assertThat(result.path("leader").asText()).isEqualTo(next).isEqualTo(status().leaderPod());
  }

  @Test
  @Tag("soak")
  void hasOnlyTheUsersOwnRights(Scene scene) {
    awaitWhole();
    scene.apply(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: viewer}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
        subjects: [{kind: User, name: viewer}]""");
    assertThat(plugin.run("status", "web", "--as", "viewer").succeeded())
        .contains("Leader:", status().leaderPod());
    assertThat(plugin.run("exec", "web", "--as=viewer", "--", "true").failed())
        .contains("pods/exec");
  }

  @Test
  @Tag("soak")
  void coloursOnlyATerminal() {
    String command = "kubectl elected status web -n " + plugin.namespace();
    assertThat(plugin.run("status", "web").succeeded()).doesNotContain("\033");
    assertThat(Plugin.start("", List.of("script", "-qec", command, "/dev/null")).succeeded())
        .contains("\033[1mElectedGroup");
  }

  @Test
  void completesThroughKubectl() {
    String namespace = plugin.namespace();
    assertThat(complete("re")).containsExactlyInAnyOrder("restart", "replace", "recover", ":4");
    assertThat(complete("status", "-n", namespace, "")).containsExactly("web", ":4");
    assertThat(complete("switchover", "-n", namespace, "web", ""))
        .contains(awaitWhole().leaderPod());
  }

  private static List<String> complete(String... words) {
    return Plugin.start(
            "",
            Stream.concat(Stream.of("kubectl", "__complete", "elected"), Stream.of(words)).toList())
        .succeeded()
        .lines()
        .toList();
  }

  @Test
  void namesTheCauseOfEachMistake() {
    Map<String, Plugin.Run> mistakes =
        Map.of(
            "no ElectedCluster or ElectedGroup is named wob", plugin.run("status", "wob"),
            "\" [2J\" is no name", plugin.run("status", "\033[2J"),
            "'5' is no length of time", plugin.run("restart", "web", "--timeout", "5"),
            "restart is for clusters", plugin.run("restart", "web"),
            "nowhere", plugin.run("status", "web", "--context", "nowhere"));
    mistakes.forEach(
        (cause, run) -> assertThat(run.failed()).startsWith("error: ").contains(cause));
  }
}
