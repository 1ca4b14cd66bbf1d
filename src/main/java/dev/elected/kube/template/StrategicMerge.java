package dev.elected.kube.template;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Kubernetes' strategic merge, for a pod template: lists of named things merge by their names.
 *
 * <p>A null removes a field, but {@code kubectl apply} drops nulls. So {@code $patch: delete} does
 * the same, in the place of any value, and {@code $patch: replace} keeps nothing of the default.
 *
 * @param field where the patch is in the spec, for messages
 */
public record StrategicMerge(String field) {
  private static final int LARGEST_PATCH = 32 * 1024;
  private static final String DIRECTIVE = "$patch";
  private static final Map<String, String> MERGE_KEYS =
      Map.of(
          "containers", "name",
          "initContainers", "name",
          "volumes", "name",
          "env", "name",
          "imagePullSecrets", "name",
          "volumeMounts", "mountPath",
          "ports", "containerPort",
          "hostAliases", "ip",
          "topologySpreadConstraints", "topologyKey");

  /**
   * The patched template.
   *
   * @param check is given the template before and after, and may throw a {@link Refusal}
   */
  public PodTemplateSpec apply(
      PodTemplateSpec generated, JsonNode patch, BiConsumer<JsonNode, JsonNode> check) {
    if (patch.toString().length() > LARGEST_PATCH) {
      throw Refusal.invalid(field + " is larger than " + LARGEST_PATCH + " characters.");
    }
    ObjectNode merged = CanonicalJson.MAPPER.valueToTree(generated);
    JsonNode before = merged.deepCopy();
    merge(merged, patch);
    check.accept(before, merged);
    try {
      return CanonicalJson.MAPPER.treeToValue(merged, PodTemplateSpec.class);
    } catch (JsonProcessingException e) {
      throw Refusal.invalid(field + " is no pod template: " + e.getMessage());
    }
  }

  /** A patch may add labels and annotations, other than the operator's labels. */
  public void requireOwnMetadata(JsonNode before, JsonNode after) {
    after
        .path("metadata")
        .fieldNames()
        .forEachRemaining(name -> require(name.matches("labels|annotations"), "metadata." + name));
    JsonNode labelsBefore = before.at("/metadata/labels");
    JsonNode labelsAfter = after.at("/metadata/labels");
    Stream.concat(labelsBefore.propertyStream(), labelsAfter.propertyStream())
        .map(Map.Entry::getKey)
        .filter(label -> label.startsWith("elected.dev/") || label.equals(ClusterLabels.MANAGED_BY))
        .forEach(label -> requireSame(labelsBefore, labelsAfter, "metadata.labels.", label));
  }

  public void requireSame(JsonNode before, JsonNode after, String path, String field) {
    require(before.path(field).equals(after.path(field)), path + field);
  }

  /** Throws a {@link Refusal} that names the path unless it is untouched. */
  public void require(boolean untouched, String path) {
    if (!untouched) {
      throw Refusal.invalid(field + "." + path + " is set by the operator. Remove it.");
    }
  }

  private void merge(ObjectNode base, JsonNode patch) {
    if (says("replace", patch)) {
      base.removeAll();
    }
    for (var property : patch.properties()) {
      String name = property.getKey();
      JsonNode value = property.getValue();
      if (name.equals(DIRECTIVE)
          || value.isNull()
          || says("delete", value)
          || (value.isArray() && value.isEmpty() && name.equals("topologySpreadConstraints"))) {
        base.remove(name);
      } else if (value.isObject()) {
        merge(base.get(name) instanceof ObjectNode object ? object : base.putObject(name), value);
      } else if (value.isArray() && MERGE_KEYS.containsKey(name)) {
        JsonNode kept = base.path(name);
        boolean merges = kept.isArray() && value.valueStream().noneMatch(this::replacesList);
        ArrayNode list = merges ? (ArrayNode) kept : base.putArray(name);
        String key = MERGE_KEYS.getOrDefault(name, "");
        for (JsonNode item : value) {
          if (says("delete", item)) {
            list.removeIf(existing -> existing.path(key).equals(item.path(key)));
          } else if (!item.isObject()) {
            list.add(item);
          } else if (!replacesList(item)) {
            Optional<JsonNode> same =
                list.valueStream()
                    .filter(one -> merges && one.isObject() && isSameItem(one, item, key))
                    .findFirst();
            merge((ObjectNode) same.orElseGet(list::addObject), item);
          }
        }
      } else {
        base.set(name, value.deepCopy());
      }
    }
  }

  /** One port number may be listed once for each protocol. */
  private static boolean isSameItem(JsonNode one, JsonNode other, String key) {
    return one.path(key).equals(other.path(key))
        && one.path("protocol").asText("TCP").equals(other.path("protocol").asText("TCP"));
  }

  private boolean replacesList(JsonNode item) {
    return item.size() == 1 && says("replace", item);
  }

  private boolean says(String directive, JsonNode value) {
    JsonNode given = value.path(DIRECTIVE);
    if (!given.isMissingNode() && !given.asText().matches("delete|replace|merge")) {
      throw Refusal.invalid(field + " has $patch: " + given + ". Write delete or replace.");
    }
    return given.asText().equals(directive);
  }
}
