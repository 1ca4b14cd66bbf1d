package dev.elected.cluster.migration;

import dev.elected.api.cluster.ClusterLabels;
import dev.elected.cluster.resources.StatefulSets;
import dev.elected.kube.Kube;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetPersistentVolumeClaimRetentionPolicy;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategy;

/**
 * Keeps old members from starting. A scheduling gate in the StatefulSet's template holds each pod
 * that it makes, with no operator running, however far Helm or a person scales it up. Neither Helm
 * nor {@code kubectl apply} removes a field that their manifest never had.
 */
record Fence(Kube kube, SourceObjects source) {
  static final PodSchedulingGate GATE = new PodSchedulingGate("elected.dev/migrated");

  boolean wasRaised() {
    return source.set().filter(Fence::hasGate).isPresent();
  }

  private static boolean hasGate(StatefulSet set) {
    return set.getSpec().getTemplate().getSpec().getSchedulingGates().contains(GATE);
  }

  boolean isInForce() {
    return source.set().stream()
        .allMatch(set -> set.equals(fenced(set)) && StatefulSets.isInForce(set));
  }

  void raise(boolean toZero) {
    source
        .set()
        .ifPresent(
            set -> {
              StatefulSet next = fenced(set);
              next.getSpec().setReplicas(toZero ? 0 : set.getSpec().getReplicas());
              if (!next.equals(set)) {
                kube.updateNamed(next);
              } else if (toZero && StatefulSets.isInForce(set)) {
                deleteHeldPods();
              }
            });
  }

  /** A StatefulSet that goes in order never deletes a pod while a lower one is not Ready. */
  private void deleteHeldPods() {
    source.pods().values().stream()
        .filter(pod -> !pod.isMarkedForDeletion())
        .map(OldPodControl::new)
        .filter(OldPodControl::isHeld)
        .forEach(pod -> pod.delete(kube));
  }

  /** OnDelete, so that the new template restarts nobody. The label brings its changes to a pass. */
  private StatefulSet fenced(StatefulSet set) {
    StatefulSet next =
        set.edit()
            .editMetadata()
            .addToLabels(ClusterLabels.CLUSTER, kube.owner().name())
            .endMetadata()
            .editSpec()
            .withUpdateStrategy(new StatefulSetUpdateStrategy(null, "OnDelete"))
            .withPersistentVolumeClaimRetentionPolicy(
                new StatefulSetPersistentVolumeClaimRetentionPolicy("Retain", "Retain"))
            .endSpec()
            .build();
    if (!hasGate(next)) {
      next.getSpec().getTemplate().getSpec().getSchedulingGates().add(GATE);
    }
    return next;
  }
}
