package dev.elected.plugin.inject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InjectionTest {
  private static final String APP = "containers: [{name: app, command: [serve], args: [-v]}]";

  private static JsonNode workload(String kind, String name, String pod) throws IOException {
    return new YAMLMapper()
        .readTree(
            """
            {apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: n, resourceVersion: '7'},
             spec: {selector: {matchLabels: {app: web}}, template: {spec: {%s}}}, status: {}}
            """
                .formatted(kind, name, pod));
  }

  private static List<JsonNode> inject(
      String target, boolean sidecar, List<JsonNode> documents, JsonNode... live) {
    var choices = new AgentPod.Choices(sidecar, "", List.of(), "", () -> "elected:1");
    List<JsonNode> copies = new ArrayList<>();
    documents.forEach(one -> copies.add(one.deepCopy()));
    return new Injection(target, "", choices, warning -> {}).applyTo(copies, List.of(live));
  }

  @ParameterizedTest
  @CsvSource({"Deployment, false", "StatefulSet, true", "DaemonSet, false"})
  void addsAnAccountAndAGroupPassesTheRestThroughAndChangesNothingTwice(
      String kind, boolean sidecar) throws IOException {
    JsonNode other = workload("Job", "other", APP);
    List<JsonNode> once = inject("", sidecar, List.of(other, workload(kind, "web", APP)));

    assertThat(once)
        .extracting(one -> one.get("kind").asText())
        .containsExactly("Job", "ServiceAccount", "ElectedGroup", kind);
    assertThat(once.get(0)).isEqualTo(other);
    assertThat(once.get(3).at("/spec/template/spec/serviceAccountName").asText())
        .isEqualTo("web-agent");
    assertThat(once.get(3).findValue("resourceVersion")).isNull();
    assertThat(inject("", sidecar, once)).isEqualTo(once);
    assertThat(inject("", false, once)).isEqualTo(once);
  }

  @Test
  void movesProbesToTheLeaderAndMakesRoomForTheAgent() throws IOException {
    String pod =
        "serviceAccountName: own, containers: [{name: app, command: [serve], args: [-v],"
            + " livenessProbe: {tcpSocket: {port: 80}}, "
            + " resources: {limits: {memory: 0.5Gi, ephemeral-storage: 100Mi}}}],"
            + " terminationGracePeriodSeconds: 300";
    List<JsonNode> output = inject("", false, List.of(workload("Deployment", "web", pod)));
    JsonNode app = output.get(1).at("/spec/template/spec/containers/0");

    assertThat(app.get("command").valueStream().map(JsonNode::asText))
        .containsExactly(
            "/elected/elected",
            "run",
            "--group",
            "web",
            "--stop-timeout-seconds=298",
            "--probe",
            "liveness={\"tcpSocket\":{\"port\":80}}",
            "--",
            "serve");
    assertThat(app.get("livenessProbe").isNull()).isTrue();
    assertThat(app.at("/resources/limits/ephemeral-storage").asText()).isEqualTo("196Mi");
    assertThat(app.at("/args/0").asText()).isEqualTo("-v");
    assertThat(app.at("/resources/limits/memory").asText()).isEqualTo("608Mi");
    assertThat(output.get(1).at("/spec/template/spec/serviceAccountName").asText())
        .isEqualTo("own");
  }

  @Test
  void neverUndoesTheSettingsOfAGroupThatExists() throws IOException {
    JsonNode group =
        new YAMLMapper()
            .readTree("{kind: ElectedGroup, metadata: {name: web}, spec: {mode: Agent}}");
    List<JsonNode> output = inject("", false, List.of(group, workload("Deployment", "web", APP)));

    assertThat(output)
        .filteredOn(one -> one.get("kind").asText().equals("ElectedGroup"))
        .containsExactly(group);
    assertThat(inject("", false, output.subList(2, 3))).isEqualTo(output.subList(2, 3));
    assertThat(inject("", false, List.of(workload("Deployment", "web", APP)), group))
        .isEqualTo(output.subList(1, 3));
  }

  @Test
  void takesOneOfSeveralWorkloadsOnlyByName() throws IOException {
    List<JsonNode> two =
        List.of(workload("Deployment", "web", APP), workload("StatefulSet", "db", APP));

    assertThatThrownBy(() -> inject("", false, two))
        .hasMessageContaining("deployment/web, statefulset/db");
    assertThat(inject("sts/db", false, two)).hasSize(4).startsWith(two.get(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "web | containers: [{name: app}] | after --",
        "web | containers: [{name: a}, {name: b}] | --container whose command only the leader runs: a, b",
        "web | hostPID: true, " + APP + " | --sidecar",
        "web | containers: [{name: a, command: [java], env: [{name: JAVA_TOOL_OPTIONS, value: -Xmx1g -XX:+UseG1GC}]}]"
            + " | -XX:+UseG1GC in JAVA_TOOL_OPTIONS",
        "web.v2 | " + APP + " | --group"
      })
  void saysWhichFlagToGive(String name, String pod, String advice) throws IOException {
    List<JsonNode> input = List.of(workload("Deployment", name, pod));
    assertThatThrownBy(() -> inject("", false, input)).hasMessageContaining(advice);
  }
}
