package dev.elected.cluster;

import static java.util.Objects.requireNonNull;

import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.kube.NotYet;
import dev.elected.kube.ObjectCache;
import dev.elected.kube.ResourceId;
import dev.elected.kube.cache.Informer;
import dev.elected.kube.cache.Informers;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The clusters and all that belongs to them, as the informers have them. */
final class ClusterCache {
  private static final List<Class<? extends HasMetadata>> LABELLED =
      List.of(
          Pod.class,
          PersistentVolumeClaim.class,
          StatefulSet.class,
          Service.class,
          ConfigMap.class,
          Secret.class,
          PodDisruptionBudget.class);

  private final Informer<ElectedCluster> clusters;
  private final Map<Class<?>, Informer<?>> objects = new HashMap<>();
  private final Informer<ElectedBackup> backups;

  /** {@code changed} takes each cluster that a change concerns. */
  ClusterCache(Informers informers, Consumer<ResourceId> changed) {
    clusters = informers.selected(ElectedCluster.class);
    clusters.onChange(changed);
    LABELLED.forEach(type -> objects.put(type, informers.of(type, ClusterLabels.CLUSTER)));
    backups = informers.of(ElectedBackup.class, "");
    objects.put(ElectedBackup.class, backups);
    objects.values().forEach(informer -> informer.onChange(ClusterLabels.CLUSTER, changed));
    Informer<NetworkPolicy> policies = informers.of(NetworkPolicy.class, "");
    objects.put(NetworkPolicy.class, policies);
    policies.onChange(this::concernedBy, changed);
  }

  /** Anyone's policy may isolate the members of any cluster in its namespace. */
  private Stream<ResourceId> concernedBy(NetworkPolicy policy) {
    return ResourceId.inLabel(policy, ClusterLabels.CLUSTER)
        .map(Stream::of)
        .orElseGet(
            () -> clusters.list(policy.getMetadata().getNamespace()).stream().map(ResourceId::of));
  }

  Informer<ElectedCluster> clusters() {
    return clusters;
  }

  List<ElectedBackup> backupsOf(ResourceId cluster) {
    return backups.list(
        backup ->
            ResourceId.inLabel(backup, ClusterLabels.CLUSTER).filter(cluster::equals).isPresent());
  }

  boolean isReady(ResourceId pod) {
    return in(pod.namespace()).get(Pod.class, pod.name()).filter(Readiness::isPodReady).isPresent();
  }

  ObjectCache in(String namespace) {
    return new ObjectCache() {
      @Override
      public <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
        return Optional.ofNullable(objects.get(type))
            .flatMap(informer -> informer.get(new ResourceId(namespace, name)))
            .map(type::cast);
      }

      @Override
      public <T extends HasMetadata> List<T> list(Class<T> type) {
        Informer<?> informer = requireNonNull(objects.get(type));
        if (!informer.hasListed(namespace)) {
          throw new NotYet(
              "The operator cannot list this namespace's " + HasMetadata.getPlural(type) + ".");
        }
        return informer.list(namespace).stream().map(type::cast).toList();
      }
    };
  }
}
