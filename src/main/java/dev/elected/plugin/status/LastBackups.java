package dev.elected.plugin.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.kubectl.StatusCondition;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.support.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The latest success and failure among a cluster's scheduled backups and those taken by hand. */
public final class LastBackups {
  private LastBackups() {}

  /** Empty for one who may not list them, since status still has the scheduled ones. */
  public static List<JsonNode> list(Kubectl kubectl, Resource resource) {
    try {
      String path = "/apis/elected.dev/v1/namespaces/" + resource.namespace() + "/electedbackups";
      return resource.kind() == ResourceKind.CLUSTER
          ? kubectl.raw(path).path("items").valueStream().toList()
          : List.of();
    } catch (CommandFailure refused) {
      return List.of();
    }
  }

  static ObjectNode of(Resource cluster, List<JsonNode> backups) {
    ObjectNode last = Json.object();
    latest(cluster, backups, "lastSuccess", "Complete")
        .ifPresent(one -> last.set("lastSuccess", one));
    latest(cluster, backups, "lastFailure", "Failed")
        .ifPresent(one -> last.set("lastFailure", one));
    return last;
  }

  private static Optional<JsonNode> latest(
      Resource cluster, List<JsonNode> backups, String field, String condition) {
    Stream<JsonNode> listed =
        backups.stream()
            .filter(backup -> backup.at("/spec/clusterRef/name").asText().equals(cluster.name()))
            .filter(backup -> StatusCondition.in(backup, condition).holds())
            .map(
                backup ->
                    Json.object()
                        .put("name", backup.at("/metadata/name").asText())
                        .put("completionTime", backup.at("/status/completionTime").asText())
                        .put("message", StatusCondition.in(backup, condition).message()));
    return Stream.concat(listed, Stream.ofNullable(cluster.json().at("/status/backup").get(field)))
        .max(Comparator.comparing(entry -> entry.path("completionTime").asText()));
  }
}
