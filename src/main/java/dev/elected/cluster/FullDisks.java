package dev.elected.cluster;

import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.PodStates;
import dev.elected.kube.Kube;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Restarts a member that crashes on a full disk once its claim has grown. The kubelet would wait up
 * to five minutes, and some drivers grow a file system only for a new pod. Such a member serves
 * nobody, so no quorum is at stake.
 */
final class FullDisks {
  /** By pod UID. */
  private final Map<String, String> sizesWhenFull = new HashMap<>();

  void restartIfGrown(ClusterSnapshot snapshot, Kube kube) {
    sizesWhenFull
        .keySet()
        .retainAll(snapshot.pods().stream().map(pod -> pod.getMetadata().getUid()).toList());
    for (Map.Entry<MemberId, Pod> member : snapshot.inventory().pods().entrySet()) {
      Pod pod = member.getValue();
      String uid = pod.getMetadata().getUid();
      if (pod.isMarkedForDeletion() || !PodStates.endedOnFullDisk(pod, snapshot.engine())) {
        sizesWhenFull.remove(uid);
        continue;
      }
      List<PersistentVolumeClaim> claims = snapshot.inventory().claimsOf(member.getKey());
      String sizes =
          claims.stream().map(claim -> claim.getStatus().getCapacity()).toList().toString();
      boolean grown = !sizesWhenFull.computeIfAbsent(uid, first -> sizes).equals(sizes);
      if ((grown || claims.stream().anyMatch(claim -> awaitsNewPod(claim, pod)))
          && !PodStates.serverRuns(pod, snapshot.engine())) {
        kube.delete(pod);
      }
    }
  }

  private static boolean awaitsNewPod(PersistentVolumeClaim claim, Pod pod) {
    Instant created = Instant.parse(pod.getMetadata().getCreationTimestamp());
    return claim.getStatus().getConditions().stream()
        .filter(condition -> condition.getType().equals("FileSystemResizePending"))
        .anyMatch(condition -> Instant.parse(condition.getLastTransitionTime()).isAfter(created));
  }
}
