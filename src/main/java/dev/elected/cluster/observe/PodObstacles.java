package dev.elected.cluster.observe;

import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.PodStates;
import dev.elected.cluster.model.Revision;
import dev.elected.cluster.resources.Claims;
import dev.elected.cluster.resources.PodAdmission;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what keeps a pod from being made or started, where its own status does not say. */
final class PodObstacles {
  /** The StatefulSet remakes a pod at once, unless the API server turns that pod down. */
  private static final Duration MISSING = Duration.ofSeconds(3);

  /**
   * Volumes are provisioned and mounted well within this time, with a warning or two on the way.
   */
  private static final Duration PENDING = Duration.ofSeconds(20);

  /** A provisioner that does not run causes no warning. */
  private static final Duration UNPROVISIONED = Duration.ofSeconds(60);

  private final Map<MemberId, Instant> missingSince = new HashMap<>();

  /**
   * What was found in one pass.
   *
   * @param refusals why each missing pod is not made
   * @param warnings the latest word on each pod that is not started
   * @param overdue a pod is missing although nothing stands in its way now
   */
  record Found(Map<MemberId, String> refusals, Map<MemberId, String> warnings, boolean overdue) {}

  Found find(ClusterSnapshot snapshot, ClusterRecord record, Kube kube) {
    Layout layout = Layout.of(record.ledger());
    List<MemberId> missing =
        layout.boots().keySet().stream()
            .filter(id -> layout.pods().includes(id) && snapshot.inventory().pod(id).isEmpty())
            .toList();
    missingSince.keySet().retainAll(missing);
    missing.forEach(id -> missingSince.putIfAbsent(id, snapshot.now()));
    Instant due = snapshot.now().minus(MISSING);
    List<MemberId> late =
        missing.stream().filter(id -> missingSince.getOrDefault(id, due).isBefore(due)).toList();
    Optional<String> refusal =
        Optional.ofNullable(record.revisions().get(layout.revision()))
            .filter(unused -> !late.isEmpty())
            .flatMap(revision -> refusalOf(new PodAdmission(snapshot, record, kube), revision));
    Map<MemberId, String> refusals = new HashMap<>();
    refusal.ifPresent(cause -> late.forEach(id -> refusals.put(id, cause)));
    Map<MemberId, String> warnings = new HashMap<>();
    Map<MemberId, Pod> pods = snapshot.inventory().pods();
    pods.forEach(
        (id, pod) ->
            warningOf(snapshot, kube, id, pod).ifPresent(words -> warnings.put(id, words)));
    return new Found(refusals, warnings, !late.isEmpty() && refusal.isEmpty());
  }

  /** An admission webhook that is down turns the StatefulSet's pod away too. */
  private static Optional<String> refusalOf(PodAdmission admission, Revision revision) {
    try {
      return admission.rejectionOf(revision);
    } catch (KubernetesClientException failure) {
      return Optional.of(
          "Kubernetes cannot admit the members' pod: " + KubeErrors.causeOf(failure) + ".");
    }
  }

  private static Optional<String> warningOf(
      ClusterSnapshot snapshot, Kube kube, MemberId id, Pod pod) {
    Instant created = Instant.parse(pod.getMetadata().getCreationTimestamp());
    if (pod.isMarkedForDeletion()
        || PodStates.anyContainerRan(pod)
        || snapshot.now().isBefore(created.plus(PENDING))) {
      return Optional.empty();
    }
    return Stream.<HasMetadata>concat(
            snapshot.inventory().claimsOf(id).stream().filter(Claims::pending), Stream.of(pod))
        .flatMap(object -> kube.latestWarning(object).stream())
        .findFirst()
        .or(
            () ->
                snapshot.inventory().claimsOf(id).stream()
                    .filter(
                        claim ->
                            Claims.pending(claim)
                                && snapshot.now().isAfter(created.plus(UNPROVISIONED)))
                    .filter(claim -> PodStates.claimsOf(pod).contains(Inventory.nameOf(claim)))
                    .map(
                        claim ->
                            "claim "
                                + Inventory.nameOf(claim)
                                + " gets no volume, and its provisioner gives no reason")
                    .findFirst());
  }
}
