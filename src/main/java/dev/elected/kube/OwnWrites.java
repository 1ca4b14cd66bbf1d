package dev.elected.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What was written to one resource, until the cache shows it. The cache is shared, so another
 * tenant's changes can hold it back for seconds, and a write on what it shows would be refused.
 */
public final class OwnWrites<T extends HasMetadata> {
  private final Set<String> replaced = new HashSet<>();
  private @Nullable T latest;

  /** Only for a write that was conditional on the version of {@code before}. */
  public void wrote(T before, T after) {
    replaced.add(before.getMetadata().getResourceVersion());
    latest = after;
  }

  public T newest(T cached) {
    if (latest != null && replaced.contains(cached.getMetadata().getResourceVersion())) {
      return latest;
    }
    replaced.clear();
    latest = null;
    return cached;
  }
}
