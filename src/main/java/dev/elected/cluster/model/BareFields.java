package dev.elected.cluster.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Finds the fields that were written with no value, such as {@code tls:}. Their absence turns
 * something off, which is seldom what the author meant.
 */
public final class BareFields {
  /**
   * Each with what to write instead. The CRD keeps their nulls, and the chart's policy has the same
   * list.
   */
  public static final Map<String, String> VALUES =
      Map.of(
          "tls",
          "Write tls: {} to turn it on",
          "auth",
          "Write auth: {} to turn it on",
          "backup",
          "Give its schedule and destination",
          "restoreFrom",
          "Give its backupRef or location",
          "migrateFrom",
          "Give its statefulSetRef",
          "storage.log",
          "Write log: {} for a log disk",
          "networkPolicy.clients",
          "Write clients: [] to admit no client");

  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private BareFields() {}

  /**
   * A client-side apply drops a null and keeps it in its annotation. Any other write leaves a
   * managed field with no value.
   */
  public static List<String> in(ElectedCluster resource) {
    JsonNode applied = lastApplied(resource);
    JsonNode spec = CanonicalJson.MAPPER.valueToTree(resource.getSpec());
    List<JsonNode> managed =
        resource.getMetadata().getManagedFields().stream()
            .map(ManagedFieldsEntry::getFieldsV1)
            .filter(Objects::nonNull)
            .map(CanonicalJson.MAPPER::<JsonNode>valueToTree)
            .toList();
    return VALUES.keySet().stream()
        .sorted()
        .filter(field -> spec.at("/" + field.replace('.', '/')).isMissingNode())
        .filter(
            field ->
                applied.at("/spec/" + field.replace('.', '/')).isNull()
                    || managed.stream()
                        .anyMatch(
                            owned -> owned.at("/f:spec/f:" + field.replace(".", "/f:")).isObject()))
        .toList();
  }

  public static void refuse(ElectedCluster resource) {
    Optional<String> bare = in(resource).stream().findFirst();
    if (bare.isPresent()) {
      throw Refusal.invalid(
          "spec.%s has no value. %s, or remove the line."
              .formatted(bare.get(), VALUES.get(bare.get())));
    }
  }

  private static JsonNode lastApplied(ElectedCluster resource) {
    try {
      return CanonicalJson.MAPPER.readTree(
          resource.getMetadata().getAnnotations().getOrDefault(LAST_APPLIED, "{}"));
    } catch (JsonProcessingException editedByHand) {
      return MissingNode.getInstance();
    }
  }
}
