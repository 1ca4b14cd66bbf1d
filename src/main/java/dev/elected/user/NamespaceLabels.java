package dev.elected.user;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.connect.JsonApi;
import dev.elected.kube.NotYet;
import dev.elected.kube.lite.ListWatch;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The labels of namespaces, from the time that a cluster first selects some. */
final class NamespaceLabels {
  private static final String LIST = "/api/v1/namespaces?labelSelector=";

  private record Labelled(String name, Map<String, String> labels) {}

  private final JsonApi api;
  private final boolean mayWatch;
  private final Runnable changed;
  private @Nullable ListWatch<Labelled> watch;

  /** An operator that is held to some namespaces may only get each of those. */
  NamespaceLabels(JsonApi api, boolean mayWatch, Runnable changed) {
    this.api = api;
    this.mayWatch = mayWatch;
    this.changed = changed;
  }

  boolean isWatched() {
    return mayWatch;
  }

  /** The labels by namespace, for one pass. It throws for one that cannot be read. */
  Function<String, Map<String, String>> snapshot() {
    Map<String, Map<String, String>> known = new HashMap<>();
    watched().forEach(namespace -> known.put(namespace.name(), namespace.labels()));
    return name -> known.computeIfAbsent(name, this::fetch);
  }

  private synchronized List<Labelled> watched() {
    if (watch == null && mayWatch) {
      watch = new ListWatch<>(api, LIST, NamespaceLabels::labelled, Labelled::equals, changed);
    }
    return watch == null || !watch.failure().isEmpty()
        ? List.of()
        : watch.items().orElse(List.of());
  }

  private Map<String, String> fetch(String name) {
    try {
      return labelled(api.call("GET", "/api/v1/namespaces/" + name, null).json()).labels();
    } catch (IOException e) {
      throw new NotYet(
          "The labels of the namespace " + name + " cannot be read: " + e.getMessage());
    }
  }

  private static Labelled labelled(JsonNode namespace) {
    ObjectMeta meta = Json.convert(namespace.path("metadata"), ObjectMeta.class);
    return new Labelled(meta.getName(), meta.getLabels());
  }
}
