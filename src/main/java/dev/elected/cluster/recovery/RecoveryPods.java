package dev.elected.cluster.recovery;

import dev.elected.api.cluster.ClusterLabels;
import dev.elected.backup.job.TaskResult;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.PodStates;
import dev.elected.kube.Kube;
import dev.elected.kube.NotYet;
import dev.elected.kube.OperatorConfig;
import dev.elected.quorum.DiskTask;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Rebootstrap;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The pods that work on stopped members' disks during a restore or a recovery. */
public record RecoveryPods(ClusterSnapshot snapshot, Kube kube) {
  private static final String WORK = "elected.dev/errand";
  private static final String GENERATION = "elected.dev/generation";

  private static final Duration NO_START = Duration.ofMinutes(5);
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(15);

  /**
   * How far each disk task of the present stage has come.
   *
   * @param atWork the UID of a pod whose program runs
   */
  public record Tasks(Map<MemberId, DiskTask> states, Optional<String> atWork) {}

  public Tasks observe(Ledger ledger) {
    Map<MemberId, DiskTask> diskTasks = new TreeMap<>();
    if (ledger.rebootstrap().isEmpty()) {
      return new Tasks(diskTasks, Optional.empty());
    }
    Rebootstrap work = ledger.rebootstrap().get();
    List<Pod> pods = pods().stream().filter(pod -> isFor(work, pod)).toList();
    for (MemberId id : ledger.ids(state -> true)) {
      pods.stream()
          .filter(pod -> Inventory.nameOf(pod).equals(podName(id)) && !pod.isMarkedForDeletion())
          .forEach(
              pod -> diskTasks.put(id, read(pod, work.stage(), warningOf(pod), snapshot.now())));
    }
    return new Tasks(
        diskTasks,
        pods.stream()
            .filter(pod -> !TaskResult.hasEnded(pod) && PodStates.anyContainerRan(pod))
            .filter(pod -> PodStates.whyNotRunning(pod, snapshot.now()).isEmpty())
            .map(pod -> pod.getMetadata().getUid())
            .max(Comparator.naturalOrder()));
  }

  /**
   * A try that fails has changed nothing, and is merely made again. So is a restore that cannot
   * start.
   */
  static DiskTask read(Pod pod, Rebootstrap.Stage stage, Optional<String> warning, Instant now) {
    DiskTask.TaskState troubled =
        stage == Rebootstrap.Stage.RESTORING
            ? DiskTask.TaskState.RUNNING
            : DiskTask.TaskState.STUCK;
    if (!TaskResult.hasEnded(pod)) {
      boolean late = age(pod, now).compareTo(NO_START) > 0 && !PodStates.anyContainerRan(pod);
      return PodStates.whyNotRunning(pod, now)
          .or(() -> Optional.of(warning.orElse("see its Events.")).filter(unused -> late))
          .map(
              why ->
                  new DiskTask(
                      troubled,
                      List.of(),
                      "Pod " + Inventory.nameOf(pod) + " does not start: " + why))
          .orElse(new DiskTask(DiskTask.TaskState.RUNNING, List.of(), warning.orElse("")));
    }
    TaskResult outcome = TaskResult.of(pod);
    if (outcome.ending() == TaskResult.Ending.DONE) {
      List<Long> newness =
          Optional.ofNullable(outcome.position())
              .map(at -> List.of(at.founding(), at.term(), at.index()))
              .orElse(List.of());
      boolean blank = stage == Rebootstrap.Stage.SURVEYING && newness.isEmpty();
      return new DiskTask(
          blank ? DiskTask.TaskState.BLANK : DiskTask.TaskState.DONE, newness, outcome.message());
    }
    return outcome.ending() == TaskResult.Ending.FAILED
        ? new DiskTask(
            DiskTask.TaskState.RUNNING,
            List.of(),
            "It failed, and is tried again: " + outcome.message())
        : new DiskTask(DiskTask.TaskState.STUCK, List.of(), outcome.message());
  }

  private Optional<String> warningOf(Pod pod) {
    return PodStates.anyContainerRan(pod) || age(pod, snapshot.now()).compareTo(BETWEEN_TRIES) < 0
        ? Optional.empty()
        : kube.latestWarning(pod);
  }

  private static Duration age(Pod pod, Instant now) {
    return Duration.between(Instant.parse(pod.getMetadata().getCreationTimestamp()), now);
  }

  /**
   * Deletes the pods of other stages, and those that are due another try: one that failed, one that
   * cannot start or restore, and predates the spec, and one that holds on to a claim that a person
   * gave up.
   */
  public void deleteStale(Ledger ledger) {
    Instant now = snapshot.now();
    for (Pod pod : pods()) {
      boolean current = ledger.rebootstrap().filter(work -> isFor(work, pod)).isPresent();
      boolean failed =
          TaskResult.hasEnded(pod)
              && TaskResult.of(pod).ending() == TaskResult.Ending.FAILED
              && age(pod, now).compareTo(BETWEEN_TRIES) > 0;
      boolean refusedRestore =
          TaskResult.hasEnded(pod)
              && TaskResult.of(pod).ending() == TaskResult.Ending.REFUSED
              && ledger
                  .rebootstrap()
                  .filter(work -> work.stage() == Rebootstrap.Stage.RESTORING)
                  .isPresent();
      boolean outdated =
          (refusedRestore || PodStates.whyNotRunning(pod, now).isPresent())
              && !generation().equals(pod.getMetadata().getLabels().get(GENERATION));
      boolean givenUp =
          ledger.ids(state -> snapshot.inventory().disk(state.id(), ledger).deleted()).stream()
              .map(this::podName)
              .anyMatch(Inventory.nameOf(pod)::equals);
      if ((!current || failed || outdated || givenUp) && !pod.isMarkedForDeletion()) {
        kube.delete(pod);
      }
    }
  }

  private String generation() {
    return Long.toString(snapshot.generation());
  }

  /** A member's disk tasks all have one name, so no two ever work on its disk together. */
  public void start(
      MemberId id, ClusterRecord record, EffectiveSpec effective, OperatorConfig config) {
    ClusterNames names = snapshot.names();
    Rebootstrap work = record.ledger().rebootstrap().orElseThrow();
    Map<String, String> labels =
        Map.of(ClusterLabels.HELPER_OF, names.name(), WORK, key(work), GENERATION, generation());
    PodTemplateSpec pod =
        new RecoveryPodSpecs(snapshot, kube, config).of(id, record, effective, labels);
    ObjectMeta meta = names.owner().meta(podName(id));
    meta.setLabels(pod.getMetadata().getLabels());
    meta.setAnnotations(pod.getMetadata().getAnnotations());
    try {
      kube.create(new PodBuilder().withMetadata(meta).withSpec(pod.getSpec()).build());
    } catch (KubernetesClientException e) {
      throw e.getCode() == 409
          ? new NotYet("An earlier pod " + podName(id) + " is still there.")
          : e;
    }
  }

  private List<Pod> pods() {
    return kube.list(Pod.class, Map.of(ClusterLabels.HELPER_OF, snapshot.names().name())).stream()
        .filter(pod -> pod.getMetadata().getLabels().containsKey(WORK))
        .filter(pod -> pod.hasOwnerReferenceFor(snapshot.owner().uid()))
        .toList();
  }

  private String podName(MemberId id) {
    return snapshot.names().member(id) + "-disk";
  }

  private static boolean isFor(Rebootstrap work, Pod pod) {
    return key(work).equals(pod.getMetadata().getLabels().get(WORK));
  }

  private static String key(Rebootstrap work) {
    return work.stage().name().toLowerCase(Locale.ROOT) + "-" + work.token();
  }
}
