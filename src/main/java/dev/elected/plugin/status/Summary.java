package dev.elected.plugin.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.cluster.MigrationStatus;
import dev.elected.plugin.kubectl.OperatorLink;
import dev.elected.plugin.kubectl.PodInfo;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.kubectl.StatusCondition;
import dev.elected.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins a resource, its pods and the operator's answer into what {@code status} shows. */
public final class Summary {
  private Summary() {}

  public static ObjectNode of(
      Resource resource,
      List<PodInfo> pods,
      List<JsonNode> backups,
      OperatorLink.LiveData operator) {
    ObjectNode summary = Json.object().put("kind", resource.kind().title());
    summary.put("namespace", resource.namespace()).put("name", resource.name());
    copy(resource.json().path("spec"), summary, "engine", "mode");
    StatusCondition ready = resource.condition("Ready");
    summary.put("ready", ready.holds() && resource.isObserved());
    summary.put("state", state(resource, ready));
    copy(
        resource.json().path("status"),
        summary,
        "version",
        "leader",
        "term",
        "lastTerm",
        "incarnation");
    Optional<MigrationStatus> migration =
        Optional.ofNullable(resource.json().path("status").get("migration"))
            .map(json -> Json.MAPPER.convertValue(json, MigrationStatus.class));
    migration.ifPresent(
        known ->
            summary
                .putObject("migration")
                .put("phase", known.phase())
                .put("nextStep", known.nextStep()));
    int voters = resource.json().at("/status/replicas").asInt();
    if (resource.kind() == ResourceKind.CLUSTER && !resource.leader().isEmpty()) {
      int serving =
          resource.json().at("/status/readyReplicas").asInt()
              + migration.map(MigrationStatus::servingVoters).orElse(0);
      summary.put("voters", voters).put("readyVoters", serving);
      summary.put("failuresTolerated", Math.max(0, serving - (voters / 2 + 1)));
    }
    put(summary, "activity", resource.activity());
    for (String type : List.of("Degraded", "Stalled")) {
      if (resource.condition(type).holds()) {
        put(summary, type.toLowerCase(Locale.ROOT), resource.condition(type));
      }
    }
    copy(resource.json().path("status"), summary, "tls");
    if (resource.kind() == ResourceKind.CLUSTER) {
      summary.set("backup", LastBackups.of(resource, backups));
    }
    ArrayNode members = summary.putArray("members");
    migration.stream()
        .flatMap(known -> known.oldMembers().stream())
        .forEach(
            old ->
                members
                    .addObject()
                    .put("id", old.id())
                    .put("podName", old.podName())
                    .put("role", old.role())
                    .put("ready", old.serves()));
    resource.members().forEach(member -> members.add(member(resource, member, pods, operator)));
    warnings(resource, operator).forEach(summary.putArray("warnings")::add);
    return summary;
  }

  static String state(Resource resource, StatusCondition ready) {
    if (!resource.isObserved()) {
      return "Pending";
    }
    return resource.json().at("/status/state").asText(ready.holds() ? "Ready" : ready.reason());
  }

  private static ObjectNode member(
      Resource resource, JsonNode member, List<PodInfo> pods, OperatorLink.LiveData operator) {
    String name = member.path("podName").asText();
    ObjectNode row = Json.object();
    copy(member, row, "id", "podName");
    row.put(
        "role", member.path("role").asText(name.equals(resource.leader()) ? "Leader" : "Follower"));
    row.put("ready", Resource.isReady(member));
    JsonNode lag = operator.lag().path(member.path("id").asText());
    if (lag.isIntegralNumber()) {
      row.set("lag", lag);
    }
    pods.stream()
        .filter(pod -> pod.name().equals(name))
        .forEach(
            pod ->
                row.put("node", pod.node())
                    .put("pod", pod.state())
                    .put("restarts", pod.restarts()));
    copy(member, row, "message");
    return row;
  }

  private static List<String> warnings(Resource resource, OperatorLink.LiveData operator) {
    List<String> warnings = new ArrayList<>();
    if (operator.care() == OperatorLink.Care.ABSENT) {
      warnings.add(
          "No operator is in charge of " + resource.name() + ", so this may be out of date.");
    } else if (operator.care() == OperatorLink.Care.UNKNOWN
        && resource.kind() == ResourceKind.CLUSTER) {
      warnings.add("The operator could not be asked for lag: " + operator.cause());
    }
    if (!resource.isObserved()) {
      warnings.add("The operator has not yet seen the latest spec.");
    }
    return warnings;
  }

  private static void put(ObjectNode summary, String field, StatusCondition finding) {
    summary.putObject(field).put("reason", finding.reason()).put("message", finding.message());
  }

  private static void copy(JsonNode from, ObjectNode to, String... fields) {
    Stream.of(fields).filter(from::hasNonNull).forEach(field -> to.set(field, from.get(field)));
  }
}
