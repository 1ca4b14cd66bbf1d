package dev.elected.kube;

import dev.elected.api.cluster.ElectedCluster;
import io.fabric8.kubernetes.client.KubernetesClient;

/** A backup or a user belongs to the release of the operator that manages its cluster. */
public record ClusterScope(KubernetesClient client, OperatorConfig config) {
  public boolean covers(ElectedCluster cluster) {
    return config.selector().isEmpty()
        || !client
            .resources(ElectedCluster.class)
            .inNamespace(cluster.getMetadata().getNamespace())
            .withLabelSelector(config.selector().get())
            .withField("metadata.name", cluster.getMetadata().getName())
            .list()
            .getItems()
            .isEmpty();
  }
}
