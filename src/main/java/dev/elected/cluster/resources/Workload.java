package dev.elected.cluster.resources;

import dev.elected.api.cluster.ClusterSpec;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.PassErrors;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.OwnedObjects;
import dev.elected.kube.PodPatch;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Placement;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts a ledger's {@link Layout} into Kubernetes, each object before those that depend on it. */
public record Workload(ClusterSnapshot snapshot, OwnedObjects objects, ClusterSpec spec) {
  static final String TEMPLATE_HASH = "controller-revision-hash";
  private static final String BOOT = "elected.dev/boot";

  /**
   * What members need in order to start safely. Returns the StatefulSet.
   *
   * @param podOverdue the StatefulSet has not made a pod that Kubernetes would admit
   */
  public StatefulSet apply(
      ClusterRecord record,
      ClusterKeys keys,
      Optional<Placement> placement,
      boolean podOverdue,
      PassErrors errors) {
    Ledger ledger = record.ledger();
    Layout layout = Layout.of(ledger);
    var services = new MemberServices(snapshot, objects, spec, ledger);
    var claims = new Claims(snapshot, objects.kube(), spec.storage(), record);
    var statefulSets = new StatefulSets(snapshot, objects, record, claims);
    statefulSets.recreateIfUnbound();
    Predicate<MemberState> established = state -> state.votes() || claims.exist(state.id());
    List<PersistentVolumeClaim> marked = new ArrayList<>(claims.apply(established));
    List<MemberId> voters =
        ledger.ids(state -> state.runsHere() && (state.votes() || state.requiresData()));
    voters.forEach(services::apply);
    try {
      marked.addAll(claims.apply(established.negate()));
      services.needed().stream().filter(id -> !voters.contains(id)).forEach(services::apply);
      claims.makeIdleLogs();
      errors.clear(PassErrors.Part.JOINER);
    } catch (KubernetesClientException failure) {
      // A quota that has no room for a joiner must not hold up the repair of a voter.
      if (KubeErrors.raced(failure)) {
        throw failure;
      }
      errors.note(PassErrors.Part.JOINER, failure);
    }
    if (keys.login().isPresent()) {
      marked.sort(Comparator.comparing(Inventory::nameOf));
      objects.apply(Secret.class, Credentials.secret(snapshot, keys, marked));
    }
    objects.apply(PodDisruptionBudget.class, sequenced(record, budget(layout)));
    for (String revision : revisionsInUse(record)) {
      objects.apply(
          ConfigMap.class,
          sequenced(record, RevisionFiles.configMap(snapshot, record, revision, layout)));
    }
    markLeaving(ledger, placement);
    StatefulSet applied = statefulSets.apply(layout, placement, podOverdue);
    claims.deleteIdleLogs();
    snapshot.inventory().pods().forEach((id, pod) -> refreshFiles(pod, layout.boots().get(id)));
    return applied;
  }

  /** Deletes the files of the revisions that nothing needs, and returns the record without them. */
  public ClusterRecord prune(
      ClusterRecord record, String wanted, boolean settled, GracePeriod unused) {
    Set<String> needed = revisionsInUse(record);
    needed.add(wanted);
    record.accepted().ifPresent(last -> needed.add(last.revision()));
    if (needed.containsAll(record.revisions().keySet())) {
      unused.forget();
      return record;
    }
    objects
        .find(StatefulSet.class, snapshot.names().name())
        .map(StatefulSets::revisionOf)
        .filter(live -> !settled)
        .ifPresent(needed::add);
    Set<String> kept =
        settled ? needed : unused.stillKept(record.revisions().keySet(), needed, snapshot.now());
    record.revisions().keySet().stream()
        .filter(revision -> !kept.contains(revision))
        .forEach(revision -> objects.delete(ConfigMap.class, snapshot.names().files(revision)));
    return record.keepingRevisions(kept);
  }

  /**
   * The pods that an earlier release of the operator made, and that this one would make otherwise.
   */
  public List<String> podsOfEarlierRelease() {
    StatefulSet set = objects.cached(StatefulSet.class, snapshot.names().name()).orElse(null);
    if (set == null || !StatefulSets.isInForce(set)) {
      return List.of();
    }
    String current = set.getStatus().getUpdateRevision();
    return snapshot.pods().stream()
        .map(Pod::getMetadata)
        .filter(pod -> StatefulSets.revisionOf(set).equals(ClusterNames.revisionOf(pod)))
        .filter(pod -> !pod.getAnnotations().containsKey(ClusterNames.PLACED_FOR))
        .filter(pod -> !Objects.equals(current, pod.getLabels().get(TEMPLATE_HASH)))
        .map(ObjectMeta::getName)
        .toList();
  }

  /** Deletes what else a settled cluster has no more use for. */
  public void deleteUnused(ClusterRecord record, boolean settled, GracePeriod services) {
    if (!settled) {
      services.forget();
      return;
    }
    new MemberServices(snapshot, objects, spec, record.ledger()).deleteUnused(services);
    if (spec.tls() == null
        && spec.auth() == null
        && record.ledger().tlsPhase().equals(TlsPhase.PLAIN)) {
      objects.delete(Secret.class, snapshot.names().certificates());
    }
  }

  static <T extends HasMetadata> T sequenced(ClusterRecord record, T object) {
    return OwnedObjects.sequenced(record.series(), record.ledger().sequence(), object);
  }

  private Set<String> revisionsInUse(ClusterRecord record) {
    Set<String> inUse = new TreeSet<>(Set.of(record.ledger().goodRevision()));
    record.ledger().restart().ifPresent(restart -> inUse.add(restart.revision()));
    inUse.addAll(snapshot.runningRevisions());
    inUse.retainAll(record.revisions().keySet());
    return inUse;
  }

  /** The label stays between placements, since a pod may wait long for its node. */
  private void markLeaving(Ledger ledger, Optional<Placement> placement) {
    if (placement.isEmpty() && ledger.spare().isPresent()) {
      return;
    }
    snapshot
        .inventory()
        .pods()
        .forEach(
            (id, pod) -> {
              boolean leaves = placement.flatMap(Placement::relieves).equals(Optional.of(id));
              if (!pod.isMarkedForDeletion()
                  && leaves != pod.getMetadata().getLabels().containsKey(PlacedPod.LEAVING)) {
                objects
                    .kube()
                    .patch(
                        PodPatch.of(
                            pod, Map.of(PlacedPod.LEAVING, leaves ? "true" : ""), Map.of()));
              }
            });
  }

  /** A changed ConfigMap takes a minute to reach a pod, and half a second once the pod changes. */
  private void refreshFiles(Pod pod, Layout.@Nullable Boot boot) {
    String value = boot == null ? "NEVER" : boot.name();
    if (!pod.isMarkedForDeletion() && !value.equals(pod.getMetadata().getAnnotations().get(BOOT))) {
      objects.kube().patch(PodPatch.of(pod, Map.of(), Map.of(BOOT, value)));
    }
  }

  private PodDisruptionBudget budget(Layout layout) {
    return new PodDisruptionBudgetBuilder()
        .withMetadata(snapshot.owner().meta(snapshot.names().name()))
        .withNewSpec()
        .withMinAvailable(new IntOrString(layout.minAvailable()))
        .withNewSelector()
        .withMatchLabels(snapshot.names().labels())
        .endSelector()
        .endSpec()
        .build();
  }
}
