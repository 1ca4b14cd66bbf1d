package dev.elected.kube;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.connect.JsonApi;
import dev.elected.kube.lite.ListWatch;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Follows the Secrets that specs name, which have no label by which an informer could find them.
 * For one thread at a time.
 */
public final class SecretWatches implements AutoCloseable {
  private final JsonApi api;
  private final Runnable changed;
  private final Map<String, ListWatch<Map<String, String>>> watches = new ConcurrentHashMap<>();
  private final Set<String> used = new HashSet<>();

  public SecretWatches(JsonApi api, Runnable changed) {
    this.api = api;
    this.changed = changed;
  }

  /** From now on, each change of that Secret is told. */
  public ListWatch<Map<String, String>> follow(String namespace, String name) {
    String list = listOf(namespace, name);
    used.add(list);
    return watches.computeIfAbsent(
        list, unused -> new ListWatch<>(api, list, SecretWatches::text, Map::equals, changed));
  }

  /** Follows it, and returns what it holds; nothing if it does not exist. */
  public Optional<Map<String, String>> read(String namespace, String name) throws IOException {
    Optional<List<Map<String, String>>> known = follow(namespace, name).items();
    return (known.isPresent()
            ? known.get()
            : ListWatch.fetch(api, listOf(namespace, name), SecretWatches::text))
        .stream().findFirst();
  }

  /** Stops following those that nobody has asked for since the last call. */
  public void dropUnused() {
    Set.copyOf(watches.keySet()).stream()
        .filter(list -> !used.contains(list))
        .forEach(list -> requireNonNull(watches.remove(list)).close());
    used.clear();
  }

  private static String listOf(String namespace, String name) {
    return KubeReader.path(namespace, Secret.class) + "?fieldSelector=metadata.name%3D" + name;
  }

  private static Map<String, String> text(JsonNode secret) {
    return Secrets.text(Json.convert(secret, Secret.class));
  }

  @Override
  public void close() {
    watches.values().forEach(ListWatch::close);
  }
}
