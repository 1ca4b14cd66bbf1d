package dev.elected.cluster.resources;

import dev.elected.api.ClusterSpec;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.PassErrors;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.NotYet;
import dev.elected.kube.OwnedObjects;
import dev.elected.kube.PodPatch;
import dev.elected.quorum.Layout;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.MemberState;
import dev.elected.quorum.TlsPhase;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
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
  /** Names stay up to here, so that growing again never waits for a DNS cache to forget. */
  private static final int LASTING_SERVICES = 7;

  private static final String BOOT = "elected.dev/boot";
  private static final String NUDGE = "elected.dev/nudged";
  private static final int NUDGE_SECONDS = 5;

  /**
   * What members need in order to start safely. Returns the StatefulSet.
   *
   * @param nudge any write ends the StatefulSet's back-off after a refused pod, which grows to
   *     minutes
   */
  public StatefulSet apply(
      ClusterRecord record, ClusterKeys keys, boolean nudge, PassErrors errors) {
    Ledger ledger = record.ledger();
    Layout layout = Layout.of(ledger);
    Services services = Services.of(snapshot);
    var claims = new Claims(snapshot, objects.kube(), spec.storage());
    recreateUnboundClaims(ledger, claims);
    Predicate<MemberState> established =
        state ->
            state.votes()
                || snapshot.inventory().claimsOf(state.id()).size()
                    >= spec.storage().volumes().size();
    List<PersistentVolumeClaim> marked = new ArrayList<>(claims.apply(record, established));
    List<MemberId> voters = ledger.ids(state -> state.votes() || state.requiresData());
    voters.forEach(id -> objects.apply(Service.class, services.member(id, ledger.tlsPhase())));
    try {
      marked.addAll(claims.apply(record, established.negate()));
      MemberId.upTo(servicesNeeded(ledger)).stream()
          .filter(id -> !voters.contains(id))
          .forEach(id -> objects.apply(Service.class, services.member(id, ledger.tlsPhase())));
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
    StatefulSet wish = sequenced(record, statefulSet(record, layout, claims));
    if (nudge) {
      long time = snapshot.now().getEpochSecond() / NUDGE_SECONDS * NUDGE_SECONDS;
      wish.getMetadata().getAnnotations().put(NUDGE, Long.toString(time));
    }
    StatefulSet applied =
        objects.apply(
            StatefulSet.class,
            wish,
            live ->
                wish.getSpec().setVolumeClaimTemplates(live.getSpec().getVolumeClaimTemplates()));
    snapshot.inventory().pods().forEach((id, pod) -> refreshFiles(pod, layout.boots().get(id)));
    return applied;
  }

  /** Deletes the files of the revisions that nothing needs, and returns the record without them. */
  public ClusterRecord prune(
      ClusterRecord record, String wanted, boolean settled, UnusedRevisions unused) {
    if (settled) {
      deleteUnused(record);
    }
    Set<String> needed = revisionsInUse(record);
    needed.add(wanted);
    record.accepted().ifPresent(last -> needed.add(last.revision()));
    if (needed.containsAll(record.revisions().keySet())) {
      unused.forget();
      return record;
    }
    objects
        .find(StatefulSet.class, snapshot.names().name())
        .map(Workload::revisionOf)
        .filter(live -> !settled)
        .ifPresent(needed::add);
    Set<String> kept =
        settled ? needed : unused.stillKept(record.revisions().keySet(), needed, snapshot.now());
    record.revisions().keySet().stream()
        .filter(revision -> !kept.contains(revision))
        .forEach(revision -> objects.delete(ConfigMap.class, snapshot.names().files(revision)));
    return record.keepingRevisions(kept);
  }

  private static String revisionOf(StatefulSet set) {
    return ClusterNames.revisionOf(set.getSpec().getTemplate().getMetadata());
  }

  /**
   * The pods that an earlier release of the operator made, and that this one would make otherwise.
   */
  public List<String> podsOfEarlierRelease() {
    StatefulSet set = objects.cached(StatefulSet.class, snapshot.names().name()).orElse(null);
    if (set == null || !isInForce(set)) {
      return List.of();
    }
    String current = set.getStatus().getUpdateRevision();
    return snapshot.pods().stream()
        .map(Pod::getMetadata)
        .filter(pod -> revisionOf(set).equals(ClusterNames.revisionOf(pod)))
        .filter(pod -> !Objects.equals(current, pod.getLabels().get("controller-revision-hash")))
        .map(ObjectMeta::getName)
        .toList();
  }

  /** Until its controller has seen the StatefulSet, it makes pods from the last template. */
  public static boolean isInForce(StatefulSet set) {
    return set.getStatus() != null
        && set.getMetadata().getGeneration().equals(set.getStatus().getObservedGeneration());
  }

  /** Deletes what else a settled cluster has no more use for. */
  private void deleteUnused(ClusterRecord record) {
    MemberId.upTo(MemberId.HIGHEST).stream()
        .skip(Math.max(LASTING_SERVICES, servicesNeeded(record.ledger())))
        .forEach(id -> objects.delete(Service.class, snapshot.names().member(id)));
    if (spec.tls() == null
        && spec.auth() == null
        && record.ledger().tlsPhase().equals(TlsPhase.PLAIN)) {
      objects.delete(Secret.class, snapshot.names().certificates());
    }
  }

  private static <T extends HasMetadata> T sequenced(ClusterRecord record, T object) {
    return OwnedObjects.sequenced(record.series(), record.ledger().sequence(), object);
  }

  private Set<String> revisionsInUse(ClusterRecord record) {
    Set<String> inUse = new TreeSet<>(Set.of(record.ledger().goodRevision()));
    record.ledger().restart().ifPresent(restart -> inUse.add(restart.revision()));
    inUse.addAll(snapshot.runningRevisions());
    inUse.retainAll(record.revisions().keySet());
    return inUse;
  }

  /** Made before anyone asks for the names, because DNS remembers a miss. */
  private int servicesNeeded(Ledger ledger) {
    return ledger.members().stream()
        .mapToInt(state -> state.id().value())
        .reduce(Math.max(spec.replicas(), snapshot.engine().precreatedServices()), Math::max);
  }

  /** Neither a claim's class nor a StatefulSet's claim templates can be edited. */
  private void recreateUnboundClaims(Ledger ledger, Claims claims) {
    if (!ledger.allFounding()) {
      return;
    }
    Optional<StatefulSet> inVain =
        objects
            .find(StatefulSet.class, snapshot.names().name())
            .filter(live -> claims.areUnboundAndOutdated(live.getSpec().getVolumeClaimTemplates()));
    if (inVain.isPresent()) {
      objects.kube().delete(inVain.get());
      snapshot.inventory().allClaims().stream()
          .filter(Claims::pending)
          .forEach(objects.kube()::delete);
      throw new NotYet("The claims, which never got a volume, are made anew.");
    }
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

  /**
   * Parallel, because no pod is Ready before a quorum is. OnDelete, because the planner restarts.
   */
  private StatefulSet statefulSet(ClusterRecord record, Layout layout, Claims claims) {
    return new StatefulSetBuilder()
        .withMetadata(snapshot.owner().meta(snapshot.names().name()))
        .withNewSpec()
        .withReplicas(layout.pods())
        .withNewOrdinals(1)
        .withServiceName(snapshot.names().name())
        .withPodManagementPolicy("Parallel")
        .withNewUpdateStrategy()
        .withType("OnDelete")
        .endUpdateStrategy()
        .withNewSelector()
        .withMatchLabels(snapshot.names().labels())
        .endSelector()
        .withTemplate(PodTemplates.of(snapshot, record, layout.revision()))
        .withVolumeClaimTemplates(claims.templates())
        .endSpec()
        .build();
  }
}
