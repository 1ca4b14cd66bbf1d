package dev.elected.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/** Names one object of a kind. */
public record ResourceId(String namespace, String name) {
  public static ResourceId of(HasMetadata object) {
    return new ResourceId(object.getMetadata().getNamespace(), object.getMetadata().getName());
  }

  /** The resource that a label of the object names, in the same namespace. */
  public static Optional<ResourceId> inLabel(HasMetadata object, String label) {
    return Optional.ofNullable(object.getMetadata().getLabels().get(label))
        .map(name -> new ResourceId(object.getMetadata().getNamespace(), name));
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
