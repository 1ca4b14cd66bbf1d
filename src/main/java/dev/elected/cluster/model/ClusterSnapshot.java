package dev.elected.cluster.model;

import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.engine.Engine;
import dev.elected.engine.all.Engines;
import dev.elected.kube.KubeReader;
import dev.elected.kube.Owner;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.ObservedMember;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The resource, its pods and its claims, as they were read when the pass began. */
public record ClusterSnapshot(
    ElectedCluster resource,
    ClusterNames names,
    Engine engine,
    Inventory inventory,
    List<ElectedBackup> backups,
    Instant now) {

  public static ClusterSnapshot read(
      ElectedCluster resource, KubeReader kube, List<ElectedBackup> backups, Instant now) {
    ClusterNames names = ClusterNames.of(resource);
    return new ClusterSnapshot(
        resource,
        names,
        Engines.named(resource.getSpec().engine()),
        Inventory.read(kube, names),
        backups,
        now);
  }

  public ClusterSpec spec() {
    return resource.getSpec();
  }

  public ClusterStatus status() {
    return resource.getStatus();
  }

  public Owner owner() {
    return names.owner();
  }

  public Collection<Pod> pods() {
    return inventory.pods().values();
  }

  /** The revisions that the pods run. */
  public Set<String> runningRevisions() {
    return pods().stream()
        .map(pod -> ClusterNames.revisionOf(pod.getMetadata()))
        .collect(Collectors.toSet());
  }

  public long generation() {
    return resource.getMetadata().getGeneration();
  }

  /** Whether status does not name this leader yet. */
  public boolean isNews(Quorum quorum) {
    return status().leader() == null || !Objects.equals(status().term(), quorum.term());
  }

  public boolean nodeIsLost(ObservedMember member) {
    return member.status().isEmpty()
        && inventory.pod(member.id()).filter(pod -> PodStates.nodeIsLost(pod, now)).isPresent();
  }
}
