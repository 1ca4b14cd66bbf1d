package dev.elected.cluster;

import dev.elected.quorum.Layout.Boot;
import io.fabric8.kubernetes.api.model.HasMetadata;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import java.util.Map;
import dev.elected.kube.NotYet;
import dev.elected.kube.OwnedObjects;
import dev.elected.kube.PodPatch;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.ClusterSpec;
import dev.elected.quorum.Layout;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.Seat;
import dev.elected.quorum.Wiring;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.IntOrString;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts a ledger's {@link Layout} into Kubernetes, each object before those that depend on it. */
final class Workload {
  /** Names stay up to here, so that growing again never waits for a DNS cache to forget. */
  private static final int LASTING_SERVICES = 7;

  private static final String BOOT = "elected.dev/boot";
  private static final String NUDGE = "elected.dev/nudged";
  private static final int NUDGE_SECONDS = 5;

  private final Subject subject;
  private final Names names;
  private final Kube kube;
 private final OwnedObjects objects;
  private final ClusterSpec spec;
  private final Services services;
  private final Claims claims;

  Workload(Subject subject, OwnedObjects objects, ClusterSpec spec) {
    this.subject = subject;
    this.names = subject.names();
    this.kube = objects.kube();
 this.objects = objects;
    this.spec = spec;
    this.services = Services.of(subject);
    this.claims = new Claims(subject, kube, spec.storage());
  }

  /**
   * What members need in order to start safely. Returns the StatefulSet.
   *
   * @param nudge any write ends the StatefulSet's back-off after a refused pod, which grows to
   *     minutes
   */
  StatefulSet arrange(ClusterRecord record, String password, boolean nudge, Failures failures) {
    Ledger ledger = record.ledger();
    Layout layout = Layout.of(ledger);
    startOverIfNothingWasBound(ledger);
    Predicate<Seat> established =
        seat ->
            seat.votes()
                || subject.inventory().claimsOf(seat.id()).size()
                    >= spec.storage().volumes().size();
    List<PersistentVolumeClaim> marked = new ArrayList<>(claims.arrange(record, established));
    List<MemberId> voters = ledger.ids(seat -> seat.votes() || seat.sealed());
    voters.forEach(id -> objects.apply(Service.class, services.member(id, ledger.wiring())));
    try {
      marked.addAll(claims.arrange(record, established.negate()));
      MemberId.upTo(servicesNeeded(ledger)).stream()
          .filter(id -> !voters.contains(id))
          .forEach(id -> objects.apply(Service.class, services.member(id, ledger.wiring())));
      failures.clear(Failures.Part.JOINER);
    } catch (KubernetesClientException failure) {
      // A quota that has no room for a joiner must not hold up the repair of a voter.
      if (KubeErrors.raced(failure)) {
        throw failure;
      }
      failures.note(Failures.Part.JOINER, failure);
    }
    if (!password.isEmpty()) {
      objects.apply(
          Secret.class,
          Credentials.secret(
              subject,
              password,
              marked.stream().sorted(Comparator.comparing(Inventory::nameOf)).toList()));
    }
    objects.apply(PodDisruptionBudget.class, sequenced(record, budget(layout)));
    for (String revision : revisionsInUse(record)) {
      objects.apply(
          ConfigMap.class,
          sequenced(record, RevisionFiles.configMap(subject, record, revision, layout)));
    }
    StatefulSet wish = sequenced(record, statefulSet(record, layout));
    if (nudge) {
      wish.getMetadata()
          .getAnnotations()
          .put(
              NUDGE, Long.toString(subject.now().getEpochSecond() / NUDGE_SECONDS * NUDGE_SECONDS));
    }
    StatefulSet applied =
        objects.apply(
            StatefulSet.class,
            wish,
            live ->
                wish.getSpec().setVolumeClaimTemplates(live.getSpec().getVolumeClaimTemplates()));
    subject.inventory().pods().forEach((id, pod) -> refreshFiles(pod, layout.boots().get(id)));
    return applied;
  }

  /** Deletes the files of the revisions that nothing needs, and returns the record without them. */
  ClusterRecord prune(
      ClusterRecord record, String wanted, boolean settled, UnusedRevisions unused) {
    Set<String> needed = revisionsInUse(record);
    needed.add(wanted);
    record.accepted().ifPresent(last -> needed.add(last.revision()));
    if (needed.containsAll(record.revisions().keySet())) {
      unused.forget();
      return record;
    }
    objects
        .find(StatefulSet.class, names.name())
        .map(Workload::revisionOf)
        .filter(live -> !settled)
        .ifPresent(needed::add);
    Set<String> kept =
        settled ? needed : unused.stillKept(record.revisions().keySet(), needed, subject.now());
    record.revisions().keySet().stream()
        .filter(revision -> !kept.contains(revision))
        .forEach(revision -> objects.delete(ConfigMap.class, names.files(revision)));
    return record.keepingRevisions(kept);
  }

  private static String revisionOf(StatefulSet set) {
    return set.getSpec().getTemplate().getMetadata().getLabels().getOrDefault(Names.REVISION, "");
  }

  /**
   * The pods that an earlier release of the operator made, and that this one would make otherwise.
   */
  List<String> podsOfEarlierRelease() {
    return objects.cached(StatefulSet.class, names.name()).stream()
        .filter(
            set ->
                set.getStatus() != null
                    && set.getMetadata()
                        .getGeneration()
                        .equals(set.getStatus().getObservedGeneration()))
        .flatMap(
            set ->
                subject.inventory().pods().values().stream()
                    .filter(
                        pod ->
                            revisionOf(set)
                                .equals(pod.getMetadata().getLabels().get(Names.REVISION)))
                    .filter(
                        pod ->
                            !Objects.equals(
                                set.getStatus().getUpdateRevision(),
                                pod.getMetadata().getLabels().get("controller-revision-hash"))))
        .map(Inventory::nameOf)
        .toList();
  }

  /** Deletes what else a settled cluster has no more use for. */
  void tidy(ClusterRecord record) {
    MemberId.upTo(MemberId.HIGHEST).stream()
        .skip(Math.max(LASTING_SERVICES, servicesNeeded(record.ledger())))
        .forEach(id -> objects.delete(Service.class, names.member(id)));
    if (spec.tls() == null && record.ledger().wiring().equals(Wiring.PLAIN)) {
      objects.delete(Secret.class, names.certificates());
    }
  }

  private static <T extends HasMetadata> T sequenced(ClusterRecord record, T object) {
    return OwnedObjects.sequenced(record.series(), record.ledger().sequence(), object);
  }

  private Set<String> revisionsInUse(ClusterRecord record) {
    Set<String> inUse = new TreeSet<>(Set.of(record.ledger().goodRevision()));
    record.ledger().restart().ifPresent(restart -> inUse.add(restart.revision()));
    subject
        .inventory()
        .pods()
        .values()
        .forEach(pod -> inUse.add(pod.getMetadata().getLabels().getOrDefault(Names.REVISION, "")));
    inUse.retainAll(record.revisions().keySet());
    return inUse;
  }

  void whilePaused() {
    claims.releaseIfRetained();
  }

  List<String> growingClaims() {
    return new ClaimSizes(subject, spec.storage()).growing();
  }

  /** Made before anyone asks for the names, because DNS remembers a miss. */
  private int servicesNeeded(Ledger ledger) {
    return ledger.seats().stream()
        .mapToInt(seat -> seat.id().value())
        .reduce(Math.max(spec.replicas(), subject.engine().namedInAdvance()), Math::max);
  }

  /** Neither a claim's class nor a StatefulSet's claim templates can be edited. */
  private void startOverIfNothingWasBound(Ledger ledger) {
    if (ledger.seats().stream().anyMatch(seat -> seat.phase() != Seat.Phase.FOUNDING)) {
      return;
    }
    Optional<StatefulSet> inVain =
        objects
            .find(StatefulSet.class, names.name())
            .filter(live -> claims.wereMadeInVain(live.getSpec().getVolumeClaimTemplates()));
    if (inVain.isPresent()) {
      kube.delete(inVain.get());
      subject.inventory().allClaims().stream()
          .filter(Claims::pending)
          .forEach(kube::delete);
      throw new NotYet("The claims, which never got a volume, are made anew.");
    }
  }

  /** A changed ConfigMap takes a minute to reach a pod, and half a second once the pod changes. */
  private void refreshFiles(Pod pod, Layout.@Nullable Boot boot) {
    String value = boot == null ? "NEVER" : boot.name();
    if (!pod.isMarkedForDeletion() && !value.equals(pod.getMetadata().getAnnotations().get(BOOT))) {
      kube.patch(PodPatch.of(pod, Map.of(), Map.of(BOOT, value)));
    }
  }

  private PodDisruptionBudget budget(Layout layout) {
    return new PodDisruptionBudgetBuilder()
        .withMetadata(names.owner().meta(names.name()))
        .withNewSpec()
        .withMinAvailable(new IntOrString(layout.minAvailable()))
        .withNewSelector()
        .withMatchLabels(names.labels())
        .endSelector()
        .endSpec()
        .build();
  }

  /**
   * Parallel, because no pod is Ready before a quorum is. OnDelete, because the planner restarts.
   */
  private StatefulSet statefulSet(ClusterRecord record, Layout layout) {
    return new StatefulSetBuilder()
        .withMetadata(names.owner().meta(names.name()))
        .withNewSpec()
        .withReplicas(layout.pods())
        .withNewOrdinals(1)
        .withServiceName(names.name())
        .withPodManagementPolicy("Parallel")
        .withNewUpdateStrategy()
        .withType("OnDelete")
        .endUpdateStrategy()
        .withNewSelector()
        .withMatchLabels(names.labels())
        .endSelector()
        .withTemplate(
            PodTemplates.of(
                names,
                record.site(names),
                subject.engine(),
                layout.revision(),
                record.revision(layout.revision())))
        .withVolumeClaimTemplates(claims.templates())
        .endSpec()
        .build();
  }
}
