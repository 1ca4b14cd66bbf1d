package dev.elected.plugin.kubectl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/** The little that the plugin reads of a pod. */
public record PodInfo(JsonNode json) {

  public static List<PodInfo> in(JsonNode list) {
    return list.path("items").valueStream().map(PodInfo::new).toList();
  }

  public String name() {
    return json.at("/metadata/name").asText();
  }

  String namespace() {
    return json.at("/metadata/namespace").asText();
  }

  public String node() {
    return json.at("/spec/nodeName").asText();
  }

  public String label(String key) {
    return json.at("/metadata/labels").path(key).asText();
  }

  public int restarts() {
    return containers().mapToInt(container -> container.path("restartCount").asInt()).sum();
  }

  /** Changes whenever the pod is recreated or one of its containers restarts. */
  public String life() {
    return json.at("/metadata/uid").asText() + "/" + restarts();
  }

  public boolean runs() {
    return state().equals("Running");
  }

  /** One word, as {@code kubectl get pods} would put it. */
  public String state() {
    if (json.path("metadata").has("deletionTimestamp")) {
      return "Terminating";
    }
    return containers()
        .map(container -> container.path("state"))
        .filter(state -> !state.has("running"))
        .map(state -> state.findPath("reason").asText("Waiting"))
        .findFirst()
        .orElse(json.at("/status/phase").asText());
  }

  /** Whether that container runs; for empty text, the one that kubectl would pick. */
  public boolean runs(String container) {
    String usual =
        json.at("/metadata/annotations")
            .path("kubectl.kubernetes.io/default-container")
            .asText(json.at("/spec/containers/0/name").asText());
    String wanted = container.isEmpty() ? usual : container;
    // A name that the pod does not have is for kubectl to refuse.
    return !state().equals("Terminating")
        && containers().findAny().isPresent()
        && containers()
            .filter(status -> status.path("name").asText().equals(wanted))
            .allMatch(status -> status.path("state").has("running"));
  }

  private Stream<JsonNode> containers() {
    return json.at("/status/containerStatuses").valueStream();
  }
}
