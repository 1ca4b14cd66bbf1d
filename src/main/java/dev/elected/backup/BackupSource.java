package dev.elected.backup;

import static java.util.Objects.requireNonNull;

import dev.elected.api.LocalRef;
import dev.elected.api.Refusal;
import dev.elected.api.backup.BackupDestination;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.kube.Kube;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Which member a backup is taken from, and whether its destination is there to be mounted. */
record BackupSource(Kube kube, ElectedCluster cluster, BackupDestination destination) {
  private static final String CHOSEN_NODE = "volume.kubernetes.io/selected-node";

  /** Throws a {@link Refusal} if the destination is a member's disk. */
  Optional<String> missingPartOfDestination() {
    if (destination.s3() != null) {
      return Optional.ofNullable(destination.s3().credentialsSecretRef())
          .map(LocalRef::name)
          .filter(secret -> kube.get(Secret.class, secret).isEmpty())
          .map(secret -> "There is no Secret " + secret + ".");
    }
    Optional<PersistentVolumeClaim> claim = claim();
    if (claim.isPresent()
        && claim.get().getMetadata().getLabels().containsKey(ClusterLabels.CLUSTER)) {
      throw Refusal.invalid(
          "Claim "
              + claimName()
              + " is a member's disk, which a backup could fill. Give a claim of its own.");
    }
    return claim.isPresent()
        ? Optional.empty()
        : Optional.of("There is no PersistentVolumeClaim " + claimName() + ".");
  }

  /**
   * Each attempt takes the next member that serves. First comes one on the node for which the
   * destination's claim was made, and last the leader, which has the most to do.
   */
  Optional<Pod> member(int attempt) {
    ClusterStatus status = cluster.getStatus();
    Set<String> serving =
        status.members().stream()
            .filter(ClusterStatus.Member::ready)
            .map(ClusterStatus.Member::podName)
            .collect(Collectors.toSet());
    String leader = status.leader() == null ? "" : status.leader().podName();
    String node =
        claim().map(claim -> claim.getMetadata().getAnnotations().get(CHOSEN_NODE)).orElse("");
    List<Pod> members =
        kube.list(Pod.class, ClusterLabels.of(cluster.getMetadata().getName())).stream()
            .filter(
                pod ->
                    status.endpoints() != null
                        && serving.contains(pod.getMetadata().getName())
                        && !pod.isMarkedForDeletion()
                        && pod.getSpec().getNodeName() != null)
            .sorted(
                Comparator.comparing((Pod pod) -> !node.equals(pod.getSpec().getNodeName()))
                    .thenComparing(pod -> leader.equals(pod.getMetadata().getName()))
                    .thenComparing(pod -> pod.getMetadata().getName()))
            .toList();
    return members.isEmpty()
        ? Optional.empty()
        : Optional.of(members.get(attempt % members.size()));
  }

  private Optional<PersistentVolumeClaim> claim() {
    return destination.s3() != null
        ? Optional.empty()
        : kube.get(PersistentVolumeClaim.class, claimName());
  }

  private String claimName() {
    return requireNonNull(destination.persistentVolumeClaim()).claimName();
  }
}
