package dev.elected.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;

/** Sets a finalizer of ours, and leaves those of others. */
public final class Finalizers {
  private Finalizers() {}

  /**
   * Returns whether that changed the resource, which must still be at the version that was read.
   */
  public static boolean set(Kube kube, HasMetadata resource, String finalizer, boolean wanted) {
    if (resource.hasFinalizer(finalizer) == wanted) {
      return false;
    }
    List<String> finalizers = new ArrayList<>(resource.getFinalizers());
    if (!finalizers.remove(finalizer)) {
      finalizers.add(finalizer);
    }
    ObjectNode patch = Json.object();
    patch.putObject("metadata").set("finalizers", Json.tree(finalizers));
    kube.patchNamed(resource, patch);
    return true;
  }
}
