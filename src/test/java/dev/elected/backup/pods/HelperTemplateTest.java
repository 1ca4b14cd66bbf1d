package dev.elected.backup.pods;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.api.Refusal;
import dev.elected.backup.job.Task;
import dev.elected.cluster.model.Specs;
import dev.elected.engine.ServerConfigs;
import dev.elected.engine.data.EngineData;
import dev.elected.kube.KubeReader;
import dev.elected.support.CanonicalJson;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HelperTemplateTest {
  private static final PodSpec MEMBER =
      Json.convert(
          ServerConfigs.yaml("{priorityClassName: high, imagePullSecrets: [{name: members}]}"),
          PodSpec.class);

  private static PodSpec fitted(String spec, String limits) {
    LimitRange range =
        CanonicalJson.MAPPER.convertValue(
            ServerConfigs.yaml("{spec: {limits: [" + limits + "]}}"), LimitRange.class);
    var kube =
        (KubeReader)
            Proxy.newProxyInstance(
                KubeReader.class.getClassLoader(),
                new Class<?>[] {KubeReader.class},
                (proxy, method, arguments) -> List.of(range));
    PodSpec pod =
        new HelperPod("elected")
            .runTool("etcd", new EngineData.Tool("etcdutl", List.of("etcdutl")))
            .run(Task.erase(null, List.of()))
            .build();
    return new HelperTemplate(Specs.spec(spec), MEMBER, List.of("operators"), kube)
        .fit(pod, Map.of("elected.dev/helper-of", "db"), new ScratchNeed(2, 3L << 30))
        .getSpec();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                        | ''                                   | 4096Mi | null
          config: {quota-backend-bytes: 104857600}  | ''                                   | 200Mi  | null
          ''                                        | {default: {ephemeral-storage: 20Mi}} | 4096Mi | 16896Mi
          ''                                        | {max: {ephemeral-storage: 1Gi}}      | 1024Mi | 1024Mi
          """)
  void asksForRoomForTheDataWithinWhatTheNamespaceAllows(
      String spec, String limits, String request, String limit) {
    ResourceRequirements resources = fitted(spec, limits).getInitContainers().get(0).getResources();

    assertThat(resources.getRequests().get("ephemeral-storage")).hasToString(request);
    assertThat(String.valueOf(resources.getLimits().get("ephemeral-storage"))).isEqualTo(limit);
  }

  @Test
  void takesTheMembersLimitsAndPriorityButNotTheirRequests() {
    PodSpec pod = fitted("resources: {requests: {cpu: '4'}, limits: {cpu: '4', memory: 4Gi}}", "");

    Container tool = pod.getInitContainers().get(0);
    assertThat(tool.getResources().getRequests().get("cpu")).hasToString("100m");
    assertThat(tool.getResources().getLimits().get("cpu")).hasToString("4");
    assertThat(tool.getEnv())
        .containsExactly(new EnvVar("GOMEMLIMIT", Long.toString(3L << 30), null));
    assertThat(pod.getPriorityClassName()).isEqualTo("high");
    assertThat(pod.getImagePullSecrets())
        .extracting(secret -> secret.getName())
        .containsExactly("members", "operators");
  }

  @Test
  void givesEachOfItsContainersWhatIsSaidOfHelper() {
    PodSpec pod =
        fitted(
            "helperPodTemplate: {spec: {containers: [{name: helper, resources: {limits: {ephemeral-storage: 1Gi}}}]}}",
            "");

    assertThat(List.of(pod.getInitContainers().get(0), pod.getContainers().get(0)))
        .allSatisfy(
            own ->
                assertThat(own.getResources().getRequests().get("ephemeral-storage"))
                    .hasToString("1Gi"));
    assertThat(pod.getContainers()).hasSize(1);
  }

  @Test
  void raisesItsOwnLimitToAUsersRequestAndItsRequestToALimitRange() {
    ResourceRequirements resources =
        fitted(
                "resources: {limits: {cpu: '2'}}, helperPodTemplate: {spec: {containers: [{name: helper, resources: {requests: {memory: 1Gi}}}]}}",
                "{maxLimitRequestRatio: {cpu: '2'}}")
            .getContainers()
            .get(0)
            .getResources();

    assertThat(resources.getLimits().get("memory")).hasToString("1Gi");
    assertThat(resources.getRequests().get("cpu")).hasToString("2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "metadata: {labels: {elected.dev/cluster: db}}",
        "spec: {restartPolicy: Always}",
        "spec: {volumes: [{name: data, emptyDir: {}}]}",
        "spec: {containers: [{name: take}]}",
        "spec: {containers: [{name: helper, command: [sh]}]}",
        "spec: {containers: [{name: helper, $patch: delete}]}",
        "spec: {containers: [{name: helper, env: [{name: ELECTED_TASK, value: x}]}]}"
      })
  void refusesWhatTheOperatorOwns(String template) {
    assertThatThrownBy(() -> fitted("helperPodTemplate: {" + template + "}", ""))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("spec.helperPodTemplate");
  }
}
