package dev.elected.e2e.ops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@EndToEnd
public class PlanTest {
  public static Plugin.Run plan(String namespace, Engine engine, String spec) {
    return new Plugin(namespace)
        .feed(engine.example(spec).toString(), "plan", "-f", "-", "-o", "json");
  }

  /** Each step as "voters/tolerates message". */
  static List<String> steps(JsonNode plan) {
    return plan.path("steps")
        .valueStream()
        .map(
            step ->
                "%s/%s %s"
                    .formatted(
                        step.path("voters"), step.path("tolerates"), step.path("message").asText()))
        .toList();
  }

  @ParameterizedTest
  @MethodSource(Engine.EVERY)
  @Tag("soak")
  void foundsANewClusterOnPaperOnly(Engine engine, Scene scene) {
    JsonNode plan = plan(scene.namespace(), engine, "").json();
    assertThat(steps(plan)).last().asString().startsWith("3/1 ");
    assertThat(plan.path("reason").asText()).isEqualTo("Settled");
    assertThat(new Cluster(engine, scene.namespace(), plan.path("name").asText()).resource().get())
        .isNull();
  }

  @Test
  void refusesWhatOnlyKubernetesKnowsToBeWrongAsTheOperatorDoes(Scene scene) {
    scene.apply(
        "{\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"metadata\": {\"name\": \"ca\"}, \"stringData\": {\"tls.crt\": \"no\", \"tls.key\": \"no\"}}");
    scene.apply(
        "{\"apiVersion\": \"v1\", \"kind\": \"Service\", \"metadata\": {\"name\": \"etcd-2\"}, \"spec\": {\"clusterIP\": \"None\"}}");

    for (String spec :
        List.of(
            "replicas: 2",
            "replicas: 1, tls: {caSecretRef: {name: ca}}",
            "replicas: 1, podTemplate: {spec: {hostPID: true}}")) {
      Plugin.Run run = plan(scene.namespace(), Engine.ETCD, spec);
      run.failed();
      JsonNode plan = Kube.yaml(run.out());

      assertThat(
              scene.apply(Engine.ETCD, spec).awaitReason("Stalled", plan.path("reason").asText()))
          .isEqualTo(plan.path("message").asText());
    }
  }

  @Test
  void takesTheOtherObjectsOfTheFileAsApplied(Scene scene) {
    String file =
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: root}
        stringData: {password: secret}
        ---
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: own}
        ---
        """
            + Engine.ETCD.example(
                "auth: {rootPasswordSecretRef: {name: root}}, podTemplate: {spec: {serviceAccountName: own}},"
                    + " helperPodTemplate: {spec: {containers: [{name: helper, env: [{name: A, value: b}]}]}},"
                    + " service: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}");

    assertThat(new Plugin(scene.namespace()).feed(file, "plan", "-f", "-").succeeded())
        .contains("Settled");
    String privileged =
        file.replace("\"serviceAccountName\"", "\"hostPID\":true,\"serviceAccountName\"");
    Plugin.Run refused = new Plugin(scene.namespace()).feed(privileged, "plan", "-f", "-");
    assertThat(refused.exitCode()).isOne();
    assertThat(refused.out()).contains("Refused", "hostPID");
  }

  @ParameterizedTest
  @MethodSource(Engine.LIGHT)
  @Tag("soak")
  void foretellsWhatTheOperatorThenDoes(Engine engine, Scene scene) {
    Cluster cluster = scene.start(engine, "replicas: 1");
    for (String spec :
        List.of("replicas: 3", "replicas: 2, resources: {requests: {cpu: 50m, memory: 256Mi}}")) {
      JsonNode plan = plan(scene.namespace(), engine, spec).json();
      Map<String, String> lives = cluster.lives();
      List<Event> earlier = cluster.events();
      scene.start(engine, spec);

      List<String> restarted =
          cluster.lives().entrySet().stream()
              .filter(
                  now -> !lives.getOrDefault(now.getKey(), now.getValue()).equals(now.getValue()))
              .map(Map.Entry::getKey)
              .toList();
      assertThat(plan.path("restarts"))
          .extracting(JsonNode::asText)
          .containsExactlyInAnyOrderElementsOf(restarted);
      // Who wins an election, and so the order of restarts, is not for a plan to know.
      List<String> foretold =
          plan.path("steps")
              .valueStream()
              .filter(
                  step -> step.path("reason").asText().matches("(Adding|Promoting|Removing)Member"))
              .map(step -> step.path("message").asText())
              .toList();
      assertThat(foretold).isNotEmpty();
      assertThat(
              cluster.events().stream()
                  .filter(event -> !earlier.contains(event))
                  .map(Event::getMessage))
          .containsSubsequence(foretold);
    }
  }
}
