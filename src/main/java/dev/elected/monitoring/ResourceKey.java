package dev.elected.monitoring;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.stream.Stream;

/** Names a resource, and labels each of its series. */
record ResourceKey(String kind, String namespace, String name) {

  static ResourceKey of(HasMetadata resource) {
    return new ResourceKey(
        resource.getKind(),
        resource.getMetadata().getNamespace(),
        resource.getMetadata().getName());
  }

  static String[] labelNames(String... more) {
    return new ResourceKey("kind", "namespace", "name").labels(more);
  }

  String[] labels(String... more) {
    return Stream.concat(Stream.of(kind, namespace, name), Stream.of(more)).toArray(String[]::new);
  }
}
