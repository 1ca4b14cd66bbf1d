package dev.elected.backup;

import dev.elected.api.ElectedCluster;
import dev.elected.kube.OperatorConfig;
import io.fabric8.kubernetes.client.KubernetesClient;

/** A backup belongs to the release of the operator that manages its cluster. */
record ClusterScope(KubernetesClient client, OperatorConfig config) {
  boolean covers(ElectedCluster cluster) {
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
