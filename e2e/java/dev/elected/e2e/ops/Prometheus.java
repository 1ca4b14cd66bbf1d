package dev.elected.e2e.ops;

import static dev.elected.e2e.support.Kube.API;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import dev.elected.election.Ports;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real Prometheus with the chart's rules, which scrapes what the chart's PodMonitors select.
 * There is no Prometheus Operator here, so this class does its translation, for the present pods.
 */
final class Prometheus implements AutoCloseable {
  private final Plugin.Run server;
  private final int port;

  Prometheus(Path directory, String namespace) throws IOException {
    ObjectNode config =
        (ObjectNode) Kube.yaml("{global: {evaluation_interval: 1s}, rule_files: [rules.json]}");
    for (JsonNode monitor : rendered("pod-monitors")) {
      config
          .withArray("scrape_configs")
          .add(
              job(
                  monitor,
                  monitor.at("/spec").has("namespaceSelector")
                      ? namespace
                      : Settings.OPERATOR_NAMESPACE));
    }
    Files.writeString(
        directory.resolve("rules.json"), rendered("alerts").get(0).path("spec").toString());
    Path file = Files.writeString(directory.resolve("config.json"), config.toString());
    port = Ports.free();
    server =
        Plugin.start(
            "",
            List.of(
                "prometheus",
                "--config.file=" + file,
                "--storage.tsdb.path=" + directory.resolve("data"),
                "--web.listen-address=127.0.0.1:" + port));
    server.awaitOutput("Server is ready");
  }

  static List<JsonNode> rendered(String template) {
    String text =
        Kube.helm(
                "template",
                Settings.RELEASE,
                "helm/elected",
                "--show-only",
                "templates/" + template + ".yaml",
                "--set",
                "monitoring.podMonitor.enabled=true,monitoring.podMonitor.interval=2s",
                "--set",
                "monitoring.alerts.enabled=true,monitoring.dashboard.enabled=true")
            .succeeded();
    return Stream.of(text.split("(?m)^---$", -1)).skip(1).map(Kube::yaml).toList();
  }

  private static ObjectNode job(JsonNode monitor, String namespace) {
    JsonNode endpoint = monitor.at("/spec/podMetricsEndpoints/0");
    ObjectNode job =
        ((ObjectNode) Kube.yaml("{}")).put("job_name", monitor.at("/metadata/name").asText());
    job.put("scrape_interval", endpoint.path("interval").asText())
        .put("honor_labels", endpoint.path("honorLabels").asBoolean());
    String relabelings = endpoint.withArray("relabelings").toString();
    job.set(
        "relabel_configs",
        Kube.yaml(
            relabelings
                .replace("sourceLabels", "source_labels")
                .replace("targetLabel", "target_label")));
    var selector =
        API.getKubernetesSerialization()
            .convertValue(monitor.at("/spec/selector"), LabelSelector.class);
    ArrayNode targets = job.putArray("static_configs");
    for (var pod :
        API.pods().inNamespace(namespace).withLabelSelector(selector).list().getItems()) {
      for (var container : pod.getSpec().getContainers()) {
        for (var open : container.getPorts()) {
          if (endpoint.path("port").asText().equals(open.getName())) {
            ObjectNode target = targets.addObject();
            target
                .putArray("targets")
                .add(pod.getStatus().getPodIP() + ":" + open.getContainerPort());
            ObjectNode labels =
                target
                    .putObject("labels")
                    .put("namespace", namespace)
                    .put("pod", pod.getMetadata().getName());
            labels.put("__meta_kubernetes_pod_container_name", container.getName());
            pod.getMetadata()
                .getLabels()
                .forEach(
                    (key, value) ->
                        labels.put(
                            "__meta_kubernetes_pod_label_" + key.replaceAll("\\W", "_"), value));
          }
        }
      }
    }
    return job;
  }

  /** The value of each series that the query returns now. */
  List<String> values(String query) {
    URI address =
        URI.create(
            "http://127.0.0.1:%d/api/v1/query?query=%s"
                .formatted(port, URLEncoder.encode(query, UTF_8)));
    try (var answer = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return Kube.yaml(new String(answer.readAllBytes(), UTF_8))
          .at("/data/result")
          .valueStream()
          .map(series -> series.at("/value/1").asText())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(query, e);
    }
  }

  void await(String query, String... values) {
    Wait.untilAsserted(query, () -> assertThat(values(query)).containsExactly(values));
  }

  @Override
  public void close() {
    server.close();
    server.exitCode();
  }
}
