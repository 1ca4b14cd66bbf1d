package dev.elected.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/** The informers' view of one namespace's labelled objects, which may be stale. */
public interface ObjectCache {
  <T extends HasMetadata> Optional<T> get(Class<T> type, String name);
}
