package dev.elected.plugin.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.elected.engine.source.SourceReader;
import dev.elected.engine.source.SpecDraft;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MigrationManifestTest {
  private static final String SET =
      """
      metadata: {name: old, namespace: team}
      spec:
        replicas: 3
        serviceName: old-headless
        template:
          metadata: {labels: {app: old}}
          spec:
            containers: [%s]
            volumes: [{name: config, configMap: {name: old-config}}]
        volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}}]
      """;

  private Optional<SourceReader.ServerFacts> answer = Optional.empty();

  private static JsonNode yaml(String text) throws IOException {
    return new YAMLMapper().readTree(text);
  }

  private SpecDraft draft(String containers, String others) throws IOException {
    JsonNode byKind = yaml(others);
    var objects =
        new ObjectReader() {
          @Override
          public JsonNode get(String kind, String name) {
            return byKind.path(kind).path(name);
          }

          @Override
          public List<JsonNode> list(String kind) {
            return byKind.path(kind).valueStream().toList();
          }
        };
    var old = OldWorkload.read(yaml(SET.formatted(containers)), Optional.empty(), objects);
    return new MigrationManifest("new", old, answer, objects).draft(Optional.empty());
  }

  @Test
  void readsBitnamisVariablesAndAsksForWhatIsMissing() throws IOException {
    SpecDraft draft =
        draft(
            "{image: 'bitnami/zookeeper:3.9.3-debian-12-r4', env: [{name: ZOO_TICK_TIME, value: '3000'},"
                + " {name: ZOO_SERVERS, value: 'a:2888:3888::7 b:2888:3888::8 c:2888:3888::9'}, {name: TZ, value: UTC}]}",
            "{}");

    assertThat(draft.spec().path("version").asText()).isEqualTo("3.9.3");
    assertThat(draft.spec().path("firstMemberID").asInt()).isEqualTo(10);
    assertThat(draft.spec().path("config").toString()).isEqualTo("{\"tickTime\":3000}");
    assertThat(draft.notCarried()).singleElement().asString().contains("TZ");
    assertThat(draft.chartValues().path("extraEnvVars"))
        .isEqualTo(yaml("[{name: ZOO_RECONFIG_ENABLED, value: 'yes'}]"));
  }

  @Test
  void goesByAMountedFileWhereTheImageIgnoresItsVariables() throws IOException {
    SpecDraft draft =
        draft(
            "{image: 'bitnami/zookeeper:3.9.3', env: [{name: ZOO_TICK_TIME, value: '3000'}],"
                + " volumeMounts: [{name: config, mountPath: /opt/bitnami/zookeeper/conf/zoo.cfg, subPath: zoo.cfg}]}",
            "configmap: {old-config: {data: {zoo.cfg: \"tickTime = 500\\r\\n# syncLimit=9\\n\"}}}");

    assertThat(draft.spec().at("/config").toString()).isEqualTo("{\"tickTime\":500}");
    assertThat(draft.chartValues().has("extraEnvVars")).isFalse();
    assertThat(draft.neededFirst()).singleElement().asString().contains("reconfigEnabled=true");
  }

  @Test
  void believesAServerOverItsImageAndFindsAGapAmongItsIds() throws IOException {
    answer = Optional.of(new SourceReader.ServerFacts("3.8.4-9316c2a7", List.of(2, 100, 254)));
    JsonNode spec = draft("{image: 'zookeeper:3.9.3'}", "{}").spec();

    assertThat(spec.path("version").asText()).isEqualTo("3.8.4");
    assertThat(spec.path("firstMemberID").asInt()).isEqualTo(3);
  }

  @Test
  void takesTheServerBesideItsExporterAndTheSizeThatItsClaimHasNow() throws IOException {
    SpecDraft draft =
        draft(
            "{name: metrics, image: 'etcd-exporter:1.0.0'},"
                + " {image: 'etcd:v3.5.16', command: [etcd, --quota-backend-bytes, '4000000000'], volumeMounts: [{name: data}]}",
            "pvc: {data-old-0: {spec: {storageClassName: fast, resources: {requests: {storage: 9Gi}}}}}");

    assertThat(draft.spec().path("version").asText()).isEqualTo("3.5.16");
    assertThat(draft.spec().path("storage")).isEqualTo(yaml("{size: 9Gi, storageClassName: fast}"));
    assertThat(draft.spec().at("/config/quota-backend-bytes").asLong()).isEqualTo(4_000_000_000L);
    assertThat(draft.spec().at("/config/auto-compaction-retention").asText()).isEqualTo("0");
    assertThat(draft.notCarried()).singleElement().asString().contains("container metrics");
  }

  @Test
  void namesTheServicesThatLeadClientsToTheOldPods() throws IOException {
    SpecDraft draft =
        draft(
            "{image: 'etcd:v3.5.16'}",
            """
            services:
              - {metadata: {name: old-headless}, spec: {selector: {app: old}}}
              - {metadata: {name: one}, spec: {selector: {statefulset.kubernetes.io/pod-name: old-1}, ports: [{port: 2379}]}}
              - {metadata: {name: old-metrics}, spec: {selector: {app: old}, ports: [{name: http-metrics}]}}
              - {metadata: {name: other}, spec: {selector: {app: old, tier: web}, ports: [{port: 80}]}}
              - {metadata: {name: external}, spec: {ports: [{port: 2379}]}}
            """);

    assertThat(draft.spec().at("/migrateFrom/serviceRefs").findValuesAsText("name"))
        .containsExactly("old-headless", "one");
  }

  @Test
  void saysWhichFlagToGiveWhereItCannotTell() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> draft("{image: 'redis:7.2.4'}", "{}"))
        .withMessageContaining("--engine");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> draft("{image: 'zookeeper:latest'}", "{}"))
        .withMessageContaining("--release");
  }
}
