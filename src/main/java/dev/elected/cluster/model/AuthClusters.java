package dev.elected.cluster.model;

import dev.elected.kube.ResourceId;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Hands what each cluster's pass has found to the reconciler of users, which asks no member itself.
 */
@Singleton
public final class AuthClusters {
  private final Map<ResourceId, Optional<AuthCluster>> clusters = new ConcurrentHashMap<>();
  private volatile Consumer<ResourceId> listener = id -> {};

  /** Called when a cluster comes, changes or goes, with or without {@code spec.auth}. */
  public void onChange(Consumer<ResourceId> changed) {
    listener = changed;
  }

  /** Empty for a cluster without {@code spec.auth}. */
  public void publish(ResourceId id, Optional<AuthCluster> cluster) {
    if (!cluster.equals(clusters.put(id, cluster))) {
      listener.accept(id);
    }
  }

  public void forget(ResourceId id) {
    if (clusters.remove(id) != null) {
      listener.accept(id);
    }
  }

  public Optional<AuthCluster> get(ResourceId id) {
    return clusters.getOrDefault(id, Optional.empty());
  }
}
