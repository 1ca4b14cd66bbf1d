package dev.elected.cluster.resources;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.kube.template.StrategicMerge;
import java.util.List;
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
    MERGE.requireOwnMetadata(before, after);

    JsonNode podBefore = before.path("spec");
    JsonNode podAfter = after.path("spec");
    OWNED_IN_POD.forEach(field -> MERGE.requireSame(podBefore, podAfter, "spec.", field));
    requireKept(podBefore, podAfter, "volumes", "spec.");
    for (JsonNode volume : podAfter.path("volumes")) {
      String name = volume.path("name").asText();
      MERGE.require(!name.matches("data|log"), "spec.volumes[" + name + "]");
    }

    JsonNode serverBefore = podBefore.at("/containers/0");
    JsonNode serverAfter = podAfter.at("/containers/0");
    String server = "spec.containers[" + serverBefore.path("name").asText() + "].";
    OWNED_IN_SERVER.forEach(field -> MERGE.requireSame(serverBefore, serverAfter, server, field));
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
}
