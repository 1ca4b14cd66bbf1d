package dev.elected.cluster.resources;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.kube.StrategicMerge;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The parts of a pod on which safety rests, and which {@code spec.podTemplate} may not touch. */
final class OwnedFields {
  static final StrategicMerge MERGE = new StrategicMerge("spec.podTemplate");

  private static final List<String> OWNED_IN_POD =
      List.of(
          "hostname",
          "subdomain",
          "hostNetwork",
          "restartPolicy",
          "activeDeadlineSeconds",
          "enableServiceLinks");
  private static final List<String> OWNED_IN_SERVER =
      List.of(
          "image",
          "command",
          "args",
          "workingDir",
          "resources",
          "readinessProbe",
          "terminationMessagePolicy",
          "terminationMessagePath");

  private OwnedFields() {}

  static void refuseChanges(JsonNode before, JsonNode after) {
    for (var field : after.path("metadata").properties()) {
      MERGE.require(field.getKey().matches("labels|annotations"), "metadata." + field.getKey());
    }
    JsonNode labelsBefore = before.at("/metadata/labels");
    JsonNode labelsAfter = after.at("/metadata/labels");
    Stream.concat(labelsBefore.propertyStream(), labelsAfter.propertyStream())
        .map(Map.Entry::getKey)
        .filter(label -> label.startsWith("elected.dev/") || label.equals(ClusterLabels.MANAGED_BY))
        .forEach(
            label ->
                MERGE.require(same(labelsBefore, labelsAfter, label), "metadata.labels." + label));
    JsonNode podBefore = before.path("spec");
    JsonNode podAfter = after.path("spec");
    OWNED_IN_POD.forEach(field -> MERGE.require(same(podBefore, podAfter, field), "spec." + field));
    requireKept(podBefore, podAfter, "volumes", "spec.");
    for (JsonNode volume : podAfter.path("volumes")) {
      String name = volume.path("name").asText();
      MERGE.require(!name.matches("data|log"), "spec.volumes[" + name + "]");
    }

    JsonNode serverBefore = podBefore.at("/containers/0");
    JsonNode serverAfter = podAfter.at("/containers/0");
    String server = "spec.containers[" + serverBefore.path("name").asText() + "].";
    OWNED_IN_SERVER.forEach(
        field -> MERGE.require(same(serverBefore, serverAfter, field), server + field));
    Stream.of("env", "ports", "volumeMounts")
        .forEach(list -> requireKept(serverBefore, serverAfter, list, server));
    // A volume below a disk would take the data off it.
    for (JsonNode mount :
        serverAfter
            .path("volumeMounts")
            .valueStream()
            .skip(serverBefore.path("volumeMounts").size())
            .toList()) {
      MERGE.require(
          !mount
              .path("mountPath")
              .asText()
              .matches(
                  "/+(data|log|etc/elected(-verifiers|-users|-tls|-only-in-its-own-namespace)?)/.*"),
          server + "volumeMounts[" + mount.path("name").asText() + "]");
    }
  }

  /** The merge keeps each item in its place and adds new ones after them. */
  private static void requireKept(JsonNode before, JsonNode after, String list, String path) {
    for (int i = 0; i < before.path(list).size(); i++) {
      JsonNode item = before.path(list).get(i);
      MERGE.require(
          item.equals(after.path(list).path(i)),
          path + list + "[" + item.path("name").asText() + "]");
    }
  }

  private static boolean same(JsonNode before, JsonNode after, String field) {
    return before.path(field).equals(after.path(field));
  }
}
