package dev.elected.quorum.simulation;

import dev.elected.quorum.member.Placement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The nodes and storage classes, and where a pod goes. Each volume stays on its first pod's node.
 */
final class Scheduler {
  static final String NO_CLASS = "missing";

  final List<String> nodes = new ArrayList<>(List.of("n1", "n2", "n3"));

  /** As with a required anti-affinity. */
  boolean onePodPerNode;

  /** Why the pod has no node, if it gets none. */
  Optional<String> schedule(Kubernetes.Pod pod, Collection<Kubernetes.Pod> all) {
    if (pod.claim.storageClass.equals(NO_CLASS)) {
      return Optional.of("storageclass missing not found");
    }
    List<String> fitting =
        nodes.stream()
            .filter(node -> pod.claim.node.isEmpty() || pod.claim.node.equals(node))
            .filter(node -> pod.placement.flatMap(Placement::node).stream().allMatch(node::equals))
            .toList();
    Optional<String> best =
        fitting.stream()
            .filter(
                node -> !onePodPerNode || all.stream().noneMatch(other -> other.node.equals(node)))
            .min(Comparator.comparing(node -> repulsion(pod, node, all)));
    best.ifPresent(node -> pod.node = pod.claim.node = node);
    return Optional.of(
            fitting.isEmpty() ? "no node matches" : "didn't match pod anti-affinity rules")
        .filter(unused -> best.isEmpty());
  }

  /** Each of two pods has a rule against the other, unless it is placed to relieve that one. */
  private static int repulsion(Kubernetes.Pod pod, String node, Collection<Kubernetes.Pod> all) {
    return all.stream()
        .filter(other -> other.node.equals(node))
        .mapToInt(
            other ->
                pod.placement.flatMap(Placement::relieves).equals(Optional.of(other.id)) ? 1 : 2)
        .sum();
  }
}
