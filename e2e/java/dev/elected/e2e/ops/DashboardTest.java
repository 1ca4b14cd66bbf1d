package dev.elected.e2e.ops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EndToEnd
class DashboardTest {
  static final String CLAIM =
      """
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: backups}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}""";

  @Test
  void everyQueryAndEveryAlertHasData(Scene scene, @TempDir Path directory) throws IOException {
    scene.apply(CLAIM);
    String backup =
        "backup: {schedule: '* * * * *', destination: {persistentVolumeClaim: {claimName: backups}}}";
    List<Cluster> clusters =
        List.of(
            scene.apply(Engine.ETCD, "replicas: 1, tls: {}, " + backup),
            scene.apply(Engine.ZOOKEEPER, "replicas: 1"),
            scene.apply(Engine.KUDU, "replicas: 1"));
    clusters.forEach(Cluster::awaitReady);
    JsonNode dashboard =
        Kube.yaml(Prometheus.rendered("dashboard").get(0).at("/data/elected.json").asText());
    List<String> queries = dashboard.findValuesAsText("expr");
    assertThat(queries).hasSizeGreaterThan(20);

    try (var prometheus = new Prometheus(directory, scene.namespace())) {
      for (String query : queries) {
        String filled =
            query
                .replace("$namespace", scene.namespace())
                .replace("$name", ".+")
                .replace("$__rate_interval", "1m");
        Wait.untilAsserted(filled, () -> assertThat(prometheus.values(filled)).isNotEmpty());
      }
      // No backup has failed here, and every cluster is at rest.
      Pattern.compile(
              "\\b(elected_(?!engine|backup_last_failure|last_progress)|etcd_|kudu_|fsynctime|write_final)\\w+")
          .matcher(String.join("\n", Prometheus.rendered("alerts").get(0).findValuesAsText("expr")))
          .results()
          .forEach(
              metric ->
                  assertThat(prometheus.values(metric.group())).as(metric.group()).isNotEmpty());
      prometheus.await(
          "count(count by (elected_engine) (up{elected_engine=~'etcd|zookeeper|kudu'} == 1))", "3");
    }
  }
}
