package dev.elected.cluster.observe;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.cluster.ClusterLabels;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.kube.KubeReader;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * The zones of the members' nodes. EndpointSlices have them, so no right to read nodes is needed.
 */
final class NodeZones {
  private static final Logger LOG = Logger.getLogger(NodeZones.class);

  private final Map<String, String> known = new HashMap<>();

  /** By node; empty for one that has none, and absent while it is not known. */
  Map<String, String> of(ClusterSnapshot snapshot, KubeReader kube) {
    Set<String> nodes =
        snapshot.pods().stream()
            .filter(pod -> pod.getStatus().getPodIP() != null)
            .flatMap(pod -> Stream.ofNullable(pod.getSpec().getNodeName()))
            .collect(Collectors.toSet());
    try {
      if (!known.keySet().containsAll(nodes)) {
        kube.list(EndpointSlice.class, snapshot.names().labels()).stream()
            .filter(
                slice ->
                    !ClusterLabels.OPERATOR.equals(
                        slice.getMetadata().getLabels().get(ClusterLabels.SLICE_MANAGER)))
            .flatMap(slice -> Stream.ofNullable(slice.getEndpoints()).flatMap(all -> all.stream()))
            .forEach(one -> known.put(one.getNodeName(), requireNonNullElse(one.getZone(), "")));
      }
    } catch (KubernetesClientException unreadable) {
      LOG.debugf(unreadable, "%s: the zones cannot be read", snapshot.owner());
    }
    known.keySet().retainAll(nodes);
    return Map.copyOf(known);
  }
}
