package dev.elected.cluster.resources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.api.Refusal;
import dev.elected.cluster.model.Specs;
import dev.elected.engine.ServerConfigs;
import dev.elected.engine.all.Engines;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LifecycleHandler;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodTemplatesTest {
  private static PodTemplateSpec template(String patch) {
    return new PodTemplates(
            Specs.NAMES,
            ServerConfigs.SITE,
            Engines.named("etcd"),
            Specs.revision("podTemplate: {" + patch + "}"),
            false)
        .template("revision");
  }

  @Test
  void mergesListsByNameAndKeepsTheServerFirst() {
    var pod =
        template(
                "spec: {containers: [{name: helper, image: busybox}, {name: etcd, env: [{name: A, value: b}]}], tolerations: [{key: k}]}")
            .getSpec();

    assertThat(pod.getContainers())
        .extracting(Container::getName)
        .containsExactly("etcd", "helper");
    assertThat(pod.getContainers().get(0).getEnv())
        .extracting(EnvVar::getName)
        .containsExactly("ELECTED_POD_NAMESPACE", "POD_NAME", "A");
    assertThat(pod.getTolerations()).hasSize(1);
  }

  @Test
  void spreadsOverNodesAndZonesUnlessToldNotTo() {
    var pod = template("").getSpec();

    assertThat(pod.getTopologySpreadConstraints().get(0).getTopologyKey())
        .isEqualTo("topology.kubernetes.io/zone");
    assertThat(
            pod.getAffinity()
                .getPodAntiAffinity()
                .getPreferredDuringSchedulingIgnoredDuringExecution()
                .get(0)
                .getPodAffinityTerm()
                .getTopologyKey())
        .isEqualTo("kubernetes.io/hostname");
    assertThat(
            template("spec: {topologySpreadConstraints: []}")
                .getSpec()
                .getTopologySpreadConstraints())
        .isEmpty();
  }

  @Test
  void removesAnyDefaultByADirectiveThatKubectlKeeps() {
    var pod =
        template(
            """
            metadata: {labels: {sidecar.istio.io/inject: {$patch: delete}}}, spec: {
              affinity: {$patch: delete}, securityContext: {runAsUser: {$patch: delete}},
              nodeSelector: {$patch: replace, pool: db}, dnsConfig: {$patch: delete},
              topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, $patch: delete}],
              containers: [{name: etcd, lifecycle: {$patch: delete}}]}""");

    assertThat(pod.getMetadata().getLabels()).doesNotContainKey("sidecar.istio.io/inject");
    assertThat(pod.getSpec().getAffinity()).isNull();
    assertThat(pod.getSpec().getSecurityContext().getRunAsUser()).isNull();
    assertThat(pod.getSpec().getSecurityContext().getFsGroup()).isEqualTo(1000);
    assertThat(pod.getSpec().getNodeSelector()).containsOnlyKeys("pool");
    assertThat(pod.getSpec().getDnsConfig()).isNull();
    assertThat(pod.getSpec().getTopologySpreadConstraints()).isEmpty();
    assertThat(pod.getSpec().getContainers().get(0).getLifecycle()).isNull();
  }

  @Test
  void drainsBeforeStoppingUnlessThatIsInTheWay() {
    assertThat(preStop("").getSleep()).isNotNull();
    assertThat(preStop("terminationGracePeriodSeconds: 1")).isNull();
    assertThat(preStop("containers: [{name: etcd, lifecycle: {preStop: {exec: {command: [x]}}}}]"))
        .matches(hook -> hook.getSleep() == null && hook.getExec() != null);
  }

  private static LifecycleHandler preStop(String spec) {
    return template("spec: {" + spec + "}")
        .getSpec()
        .getContainers()
        .get(0)
        .getLifecycle()
        .getPreStop();
  }

  @Test
  void letsTheAutoscalerEvictEveryEmptyDir() {
    var pod = template("");

    assertThat(pod.getSpec().getVolumes())
        .filteredOn(volume -> volume.getEmptyDir() != null)
        .extracting(volume -> volume.getName())
        .containsExactly(
            pod.getMetadata()
                .getAnnotations()
                .get("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "metadata: {name: x}|metadata.name",
        "metadata: {labels: {elected.dev/role: leader}}|metadata.labels.elected.dev/role",
        "metadata: {labels: {elected.dev/cluster: null}}|metadata.labels.elected.dev/cluster",
        "spec: {hostNetwork: true}|spec.hostNetwork",
        "spec: {volumes: [{name: data, emptyDir: {}}]}|spec.volumes[data]",
        "spec: {volumes: [{name: files, configMap: {name: mine}}]}|spec.volumes[files]",
        "spec: {containers: [{name: etcd, command: [sh]}]}|spec.containers[etcd].command",
        "spec: {containers: [{name: etcd, env: [{name: POD_NAME, value: db-1}]}]}|spec.containers[etcd].env[POD_NAME]",
        "spec: {containers: [{name: etcd, volumeMounts: [{name: tmp, mountPath: /data}]}]}|spec.containers[etcd].volumeMounts[data]",
        "spec: {containers: [{name: etcd, volumeMounts: [{name: tmp, mountPath: /data/etcd}]}]}|spec.containers[etcd].volumeMounts[tmp]"
      })
  void refusesAFieldThatTheOperatorOwns(String patch, String field) {
    assertThatThrownBy(() -> template(patch))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("spec.podTemplate." + field + " ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spec: {tolerations: 5}",
        "spec: x",
        "spec: {affinity: {$patch: remove}}",
        "spec: {$patch: delete}",
        "spec: {containers: [{name: etcd, $patch: delete}]}",
        "spec: {containers: {name: etcd}}",
        "spec: {initContainers: [7]}"
      })
  void refusesWhatIsNoPodTemplate(String patch) {
    assertThatThrownBy(() -> template(patch))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("spec.podTemplate");
  }
}
