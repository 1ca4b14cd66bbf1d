package dev.elected.cluster;

import dev.elected.kube.Kube;
import dev.elected.kube.NotYet;
import dev.elected.api.Reason;
import dev.elected.backup.job.Result;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.elected.api.BackupStatus;
import dev.elected.api.ClusterLabels;
import dev.elected.api.ElectedBackup;
import dev.elected.api.RestoreSource;
import dev.elected.backup.Seed;
import dev.elected.backup.Seeds;
import dev.elected.engine.Engine;
import dev.elected.api.Refusal;
import dev.elected.engine.Release;
import dev.elected.engine.Site;
import dev.elected.quorum.Errand;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.Refounding;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The pods that work on stopped members' disks during a restore or a recovery. */
final class Errands {
  private static final String WORK = "elected.dev/errand";
  private static final String GENERATION = "elected.dev/generation";

  private static final Duration NO_START = Duration.ofMinutes(5);
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(15);

  private final Subject subject;
  private final Kube kube;
 private final Names names;

 Errands(Subject subject, Kube kube) { this.kube = kube;
    this.subject = subject;
    this.names = subject.names();
  }

  /**
   * How far each errand of the present stage has come.
   *
   * @param atWork the UID of a pod whose program runs
   */
  record Seen(Map<MemberId, Errand> states, Optional<String> atWork) {}

  Seen observe(Ledger ledger) {
    Map<MemberId, Errand> errands = new TreeMap<>();
    if (ledger.refounding().isEmpty()) {
      return new Seen(errands, Optional.empty());
    }
    Refounding work = ledger.refounding().get();
    List<Pod> pods = pods();
    for (MemberId id : ledger.ids(seat -> true)) {
      pods.stream()
          .filter(
              pod ->
                  isFor(work, pod)
                      && Inventory.nameOf(pod).equals(podName(id))
                      && !pod.isMarkedForDeletion())
          .forEach(pod -> errands.put(id, read(pod, work.stage(), subject.now())));
    }
    return new Seen(
        errands,
        pods.stream()
            .filter(
                pod ->
                    isFor(work, pod)
                        && !hasEnded(pod)
                        && PodStates.anyContainerRan(pod)
                        && PodStates.whyNotRunning(pod, subject.now()).isEmpty())
            .map(pod -> pod.getMetadata().getUid())
            .max(Comparator.naturalOrder()));
  }

  /**
   * A try that fails has changed nothing, and is merely made again. So is a restore that cannot
   * start.
   */
  static Errand read(Pod pod, Refounding.Stage stage, Instant now) {
    Errand.State troubled =
        stage == Refounding.Stage.RESTORING ? Errand.State.RUNNING : Errand.State.STUCK;
    if (!hasEnded(pod)) {
      boolean late = age(pod, now).compareTo(NO_START) > 0 && !PodStates.anyContainerRan(pod);
      return PodStates.whyNotRunning(pod, now)
          .or(() -> Optional.of("see its Events.").filter(unused -> late))
          .map(
              why ->
                  new Errand(
                      troubled,
                      List.of(),
                      "Pod " + Inventory.nameOf(pod) + " does not start: " + why))
          .orElse(new Errand(Errand.State.RUNNING, List.of(), ""));
    }
    Result outcome = Result.of(pod);
 if (outcome.ending() == Result.Ending.DONE) {
      List<Long> newness =
          Optional.ofNullable(outcome.position())
              .map(at -> List.of(at.founding(), at.term(), at.index()))
              .orElse(List.of());
      boolean blank = stage == Refounding.Stage.SURVEYING && newness.isEmpty();
      return new Errand(blank ? Errand.State.BLANK : Errand.State.DONE, newness, outcome.message());
    }
    return outcome.ending() == Result.Ending.FAILED
        ? new Errand(
            Errand.State.RUNNING, List.of(), "It failed, and is tried again: " + outcome.message())
        : new Errand(Errand.State.STUCK, List.of(), outcome.message());
  }

  private static Duration age(Pod pod, Instant now) {
    return Duration.between(Instant.parse(pod.getMetadata().getCreationTimestamp()), now);
  }

  /**
   * Deletes the pods of other stages, and those that are due another try: one that failed, one that
   * cannot start and predates the spec, and one that holds on to a claim that a person gave up.
   */
  void tidy(Ledger ledger) {
    Instant now = subject.now();
    for (Pod pod : pods()) {
      boolean current = ledger.refounding().filter(work -> isFor(work, pod)).isPresent();
      boolean failed =
          hasEnded(pod)
              && Result.of(pod).ending() == Result.Ending.FAILED
              && age(pod, now).compareTo(BETWEEN_TRIES) > 0;
      boolean outdated =
          PodStates.whyNotRunning(pod, now).isPresent()
              && !generation().equals(pod.getMetadata().getLabels().get(GENERATION));
      boolean givenUp =
          ledger.ids(seat -> subject.inventory().disk(seat.id()).deleted()).stream()
              .map(this::podName)
              .anyMatch(Inventory.nameOf(pod)::equals);
      if ((!current || failed || outdated || givenUp) && !pod.isMarkedForDeletion()) {
        kube.delete(pod);
      }
    }
  }

  private String generation() {
    return Long.toString(subject.generation());
  }

  /** A member's errands all have one name, so no two ever work on its disk together. */
  void start(MemberId id, ClusterRecord record, Intent intent, String operatorImage) {
    Refounding work = record.ledger().refounding().orElseThrow();
    boolean restores = work.stage() == Refounding.Stage.RESTORING;
    String name = restores ? intent.revision() : record.ledger().goodRevision();
    Revision revision = record.revision(name);
    Site site = record.site(names);
    Engine engine = subject.engine();
    var seed =
        new Seed(
            engine.name(),
            Release.parse(revision.version()).orElseThrow(),
            revision.image(),
            operatorImage,
            site,
            id,
            revision.logDisk(),
            engine.peerAddress(site, id, record.ledger().wiring().route()),
            work.token(),
            requireNonNullElse(subject.status().term(), 0L));
    PodSpec spec =
        restores
            ? Seeds.restore(seed, source(requireNonNull(intent.spec().restoreFrom())))
            : work.stage() == Refounding.Stage.SURVEYING ? Seeds.survey(seed) : Seeds.refound(seed);
    placeLike(
        PodTemplates.of(names, site, engine, intent.revision(), record.revision(intent.revision()))
            .getSpec(),
        spec);
    spec.setVolumes(
        Stream.concat(spec.getVolumes().stream(), PodTemplates.claims(names, revision, id).stream())
            .toList());
    ObjectMeta meta = names.owner().meta(podName(id));
    meta.setLabels(
        Map.of(ClusterLabels.HELPER_OF, names.name(), WORK, key(work), GENERATION, generation()));
    try {
      kube.create(new PodBuilder().withMetadata(meta).withSpec(spec).build());
    } catch (KubernetesClientException e) {
      throw e.getCode() == 409
          ? new NotYet("An earlier pod " + podName(id) + " is still there.")
          : e;
    }
  }

  /** It must reach the member's disk, and leave files that the member may write. */
  private static void placeLike(PodSpec member, PodSpec errand) {
    errand.setNodeSelector(member.getNodeSelector());
    errand.setAffinity(
        new AffinityBuilder()
            .withNodeAffinity(
                member.getAffinity() == null ? null : member.getAffinity().getNodeAffinity())
            .build());
    errand.setTolerations(member.getTolerations());
    errand.setPriorityClassName(member.getPriorityClassName());
    errand.setImagePullSecrets(member.getImagePullSecrets());
    errand.setSecurityContext(member.getSecurityContext());
    errand.setServiceAccountName(member.getServiceAccountName());
    // A quota on limits takes no container without them.
    Map<String, Quantity> limits =
        Revision.orNone(member.getContainers().get(0).getResources().getLimits());
    Stream.concat(errand.getInitContainers().stream(), errand.getContainers().stream())
        .forEach(
            container -> {
              ResourceRequirements own =
                  requireNonNullElseGet(container.getResources(), ResourceRequirements::new);
              Map<String, Quantity> all = new TreeMap<>(limits);
              all.putAll(Revision.orNone(own.getLimits()));
              own.setLimits(all);
              container.setResources(own);
            });
  }

  private RestoreSource source(RestoreSource given) {
    if (given.backupRef() == null) {
      return given;
    }
    String named = "spec.restoreFrom names the ElectedBackup " + given.backupRef().name();
    BackupStatus backup =
        kube
            .get(ElectedBackup.class, given.backupRef().name())
            .orElseThrow(
                () ->
                    new Refusal(Reason.BACKUP_REFUSED,
                        named + ", which does not exist. Give its location instead."))
            .getStatus();
    return backup
        .source()
        .orElseThrow(
            () ->
                new Refusal(Reason.BACKUP_REFUSED, named + ", which is not complete. " + backup.message()));
  }

  private List<Pod> pods() {
    return kube.list(Pod.class, Map.of(ClusterLabels.HELPER_OF, names.name())).stream()
        .filter(
            pod ->
                pod.getMetadata().getLabels().containsKey(WORK)
                    && pod.hasOwnerReferenceFor(names.owner().uid()))
        .toList();
  }

  private String podName(MemberId id) {
    return names.member(id) + "-disk";
  }

  private static boolean isFor(Refounding work, Pod pod) {
    return key(work).equals(pod.getMetadata().getLabels().get(WORK));
  }

  private static String key(Refounding work) {
    return work.stage().name().toLowerCase(Locale.ROOT) + "-" + work.token();
  }

  private static boolean hasEnded(Pod pod) {
    return Set.of("Succeeded", "Failed")
        .contains(requireNonNullElse(pod.getStatus().getPhase(), ""));
  }
}
