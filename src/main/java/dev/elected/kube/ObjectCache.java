package dev.elected.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;

/**
 * The informers' view of one namespace's labelled objects and all its NetworkPolicies, which may be
 * stale.
 */
public interface ObjectCache {
  <T extends HasMetadata> Optional<T> get(Class<T> type, String name);

  /** Throws {@link NotYet} if they have never been listed. */
  <T extends HasMetadata> List<T> list(Class<T> type);
}
