package dev.elected.cluster.model;

import static java.util.Objects.requireNonNullElse;

import dev.elected.engine.Engine;
import dev.elected.engine.ServerLog;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.member.PodState.Fault;
import dev.elected.quorum.member.PodState.FaultKind;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodIP;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what the planner needs from a pod's status. */
public final class PodStates {
  /**
   * A server that ended sooner than this failed to start; one that ran longer, and served, merely
   * crashed.
   */
  private static final Duration SHORT_LIFE = Duration.ofSeconds(60);

  /** How long a new try runs, or the scheduler waits for a claim, before that means anything. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  private static final Set<String> ORDINARY_WAITS =
      Set.of("ContainerCreating", "PodInitializing", "CrashLoopBackOff");
  private static final Pattern NO_NODE_HAS_ITS_VOLUME =
      Pattern.compile(
          "0/(\\d+) nodes are available: \\1 node\\(s\\) (had volume node affinity conflict|didn't match PersistentVolume's node affinity)");
  private static final Pattern FULL_DISK =
      Pattern.compile("(?i)no space left on device|insufficient disk space|disk quota exceeded");
  private static final int LONGEST_QUOTE = 800;

  private PodStates() {}

  public static PodState read(Pod pod, Engine engine, Instant now) {
    return new PodState(
        pod.getMetadata().getUid(),
        ClusterNames.revisionOf(pod.getMetadata()),
        life(pod, now),
        server(pod, engine).flatMap(status -> runningFor(status, now)),
        // Timestamps are cut to the second, and minReadySeconds must never come out short.
        condition(pod, "Ready", "True")
            .map(ready -> since(ready.getLastTransitionTime(), now.minusSeconds(1))),
        unschedulable(pod, now)
            .map(cause -> fault(FaultKind.NOT_RUN, cause))
            .or(() -> containerFault(pod, engine, now)),
        new PodState.Location(
            requireNonNullElse(pod.getSpec().getNodeName(), ""),
            "",
            MemberId.parse(
                pod.getMetadata().getAnnotations().getOrDefault(ClusterNames.PLACED_FOR, "")),
            Optional.ofNullable(pod.getMetadata().getAnnotations().get(ClusterNames.PINNED_TO)),
            claimsOf(pod).contains("log-" + Inventory.nameOf(pod))));
  }

  /** The names of the claims that the pod has. */
  public static List<String> claimsOf(Pod pod) {
    return pod.getSpec().getVolumes().stream()
        .flatMap(volume -> Stream.ofNullable(volume.getPersistentVolumeClaim()))
        .map(claim -> claim.getClaimName())
        .toList();
  }

  /**
   * With the Event that says why it is not started, which tells more than that no node takes it.
   */
  public static PodState warned(PodState state, String warning) {
    boolean said = state.fault().isPresent() && !warning.startsWith("Provisioning");
    return warning.isEmpty() || said ? state : state.failing(fault(FaultKind.NOT_RUN, warning));
  }

  /** Where the operator reaches the server; absent until the pod has an address. */
  public static Optional<String> address(Pod pod, Engine engine) {
    return pod.getStatus().getPodIPs().stream()
        .map(PodIP::getIp)
        .filter(ip -> engine.needsIpv4() && !ip.contains(":"))
        .findFirst()
        .or(() -> Optional.ofNullable(pod.getStatus().getPodIP()).filter(ip -> !ip.isEmpty()));
  }

  /** Whether the server last ended for want of space, and has not been Ready since. */
  public static boolean endedOnFullDisk(Pod pod, Engine engine) {
    return server(pod, engine)
        .filter(status -> !Boolean.TRUE.equals(status.getReady()))
        .flatMap(PodStates::lastEnd)
        .filter(end -> FULL_DISK.matcher(words(end)).find())
        .filter(end -> !hasBeenReadySince(pod, end))
        .isPresent();
  }

  private static boolean hasBeenReadySince(Pod pod, ContainerStateTerminated end) {
    return end.getFinishedAt() != null
        && condition(pod, "Ready", "False")
            .map(PodCondition::getLastTransitionTime)
            .map(since -> since(end.getFinishedAt(), Instant.parse(since)))
            .filter(after -> after.compareTo(SHORT_LIFE) > 0)
            .isPresent();
  }

  public static boolean serverRuns(Pod pod, Engine engine) {
    return server(pod, engine).filter(status -> status.getState().getRunning() != null).isPresent();
  }

  /** Differs whenever a container of the pod has restarted. */
  public static String process(Pod pod) {
    return pod.getMetadata().getUid()
        + "/"
        + containers(pod).mapToInt(status -> requireNonNullElse(status.getRestartCount(), 0)).sum();
  }

  /**
   * The node controller takes Ready from a silent node's pods, and leaves the rest of their status
   * as the kubelet last wrote it. A node that was deleted leaves a volume that no other can reach.
   */
  static boolean nodeIsLost(Pod pod, Instant now) {
    return life(pod, now) == PodState.Life.OVERDUE
        || (condition(pod, "Ready", "False").isPresent()
            && condition(pod, "ContainersReady", "True").isPresent()
            && pod.getSpec().getReadinessGates().isEmpty())
        || unschedulable(pod, now).filter(NO_NODE_HAS_ITS_VOLUME.asPredicate()).isPresent();
  }

  private static Fault fault(FaultKind kind, String cause) {
    String quote = cause.substring(0, Math.min(cause.length(), LONGEST_QUOTE));
    return new Fault(kind, quote.endsWith(".") ? quote : quote + ".");
  }

  /**
   * For a pod that is no member's: what keeps it from being placed, or a container from being made.
   */
  public static Optional<String> whyNotRunning(Pod pod, Instant now) {
    return unschedulable(pod, now)
        .or(() -> containers(pod).flatMap(status -> cannotBeMade(status).stream()).findFirst());
  }

  public static boolean anyContainerRan(Pod pod) {
    return containers(pod).anyMatch(status -> status.getState().getWaiting() == null);
  }

  private static Stream<ContainerStatus> containers(Pod pod) {
    return Stream.concat(
        pod.getStatus().getInitContainerStatuses().stream(),
        pod.getStatus().getContainerStatuses().stream());
  }

  /** The deletion timestamp is the end of the grace period. */
  private static PodState.Life life(Pod pod, Instant now) {
    if (!pod.isMarkedForDeletion()) {
      return PodState.Life.PRESENT;
    }
    boolean overdue = since(pod.getMetadata().getDeletionTimestamp(), now).compareTo(GRACE) > 0;
    return overdue ? PodState.Life.OVERDUE : PodState.Life.TERMINATING;
  }

  private static Optional<String> unschedulable(Pod pod, Instant now) {
    return condition(pod, "PodScheduled", "False")
        .filter(unscheduled -> since(unscheduled.getLastTransitionTime(), now).compareTo(GRACE) > 0)
        .map(unscheduled -> "no node takes its pod: " + unscheduled.getMessage());
  }

  private static Optional<Fault> containerFault(Pod pod, Engine engine, Instant now) {
    Optional<ContainerStatus> server = server(pod, engine);
    boolean started = server.flatMap(status -> runningFor(status, now)).isPresent();
    Optional<Fault> other =
        containers(pod)
            .filter(status -> !status.getName().equals(engine.name()))
            .flatMap(status -> sidecarFault(pod, status, now).stream())
            .findFirst()
            .map(cause -> fault(started ? FaultKind.SIDECAR : FaultKind.NOT_RUN, cause));
    return server.flatMap(status -> serverFault(pod, status, engine, now)).or(() -> other);
  }

  private static Optional<String> sidecarFault(Pod pod, ContainerStatus status, Instant now) {
    var failed = failedStart(pod, status, now).filter(end -> end.getExitCode() != 0);
    return cannotBeMade(status).or(() -> failed.map(end -> describe(status, end)));
  }

  private static Optional<Fault> serverFault(
      Pod pod, ContainerStatus server, Engine engine, Instant now) {
    Optional<Fault> notRun = cannotBeMade(server).map(cause -> fault(FaultKind.NOT_RUN, cause));
    var end = failedStart(pod, server, now).orElse(null);
    if (notRun.isPresent() || end == null || (end.getExitCode() == 0 && !isBackingOff(server))) {
      return notRun;
    }
    FaultKind kind = engine.refusedBlankDisk(words(end)) ? FaultKind.BLANK_DISK : FaultKind.CRASH;
    return Optional.of(fault(kind, describe(server, end)));
  }

  private static Optional<ContainerStatus> server(Pod pod, Engine engine) {
    return pod.getStatus().getContainerStatuses().stream()
        .filter(status -> status.getName().equals(engine.name()))
        .findFirst();
  }

  private static Optional<String> cannotBeMade(ContainerStatus status) {
    var waiting = status.getState().getWaiting();
    if (waiting == null
        || waiting.getReason() == null
        || ORDINARY_WAITS.contains(waiting.getReason())) {
      return Optional.empty();
    }
    return Optional.of(
        waiting.getReason().contains("Image")
            ? "image " + status.getImage() + " cannot be pulled: " + waiting.getMessage()
            : "container " + status.getName() + " cannot be made: " + waiting.getMessage());
  }

  /** A server that ends well again and again, as an etcd member that finds itself removed does. */
  private static boolean isBackingOff(ContainerStatus server) {
    return requireNonNullElse(server.getRestartCount(), 0) > 1;
  }

  private static Optional<ContainerStateTerminated> failedStart(
      Pod pod, ContainerStatus status, Instant now) {
    if (Boolean.TRUE.equals(status.getReady())
        || runningFor(status, now).filter(time -> time.compareTo(GRACE) > 0).isPresent()) {
      return Optional.empty();
    }
    return lastEnd(status)
        .filter(end -> end.getStartedAt() != null && end.getFinishedAt() != null)
        .filter(
            end ->
                since(end.getStartedAt(), Instant.parse(end.getFinishedAt())).compareTo(SHORT_LIFE)
                        < 0
                    || wasNeverReady(pod, end));
  }

  private static Optional<ContainerStateTerminated> lastEnd(ContainerStatus status) {
    return Optional.ofNullable(status.getState().getTerminated())
        .or(() -> Optional.ofNullable(status.getLastState()).map(ContainerState::getTerminated));
  }

  /** As with a server that runs out of memory while it loads its data. */
  private static boolean wasNeverReady(Pod pod, ContainerStateTerminated end) {
    return condition(pod, "Ready", "False")
        .map(PodCondition::getLastTransitionTime)
        .filter(since -> !Instant.parse(since).isAfter(Instant.parse(end.getStartedAt())))
        .isPresent();
  }

  private static String describe(ContainerStatus status, ContainerStateTerminated end) {
    String ended = "container " + status.getName() + " ended with code " + end.getExitCode();
    if ("OOMKilled".equals(end.getReason())) {
      return ended + ", out of memory.";
    }
    String error = ServerLog.lastError(words(end));
    return error.isEmpty() ? ended : ended + ": " + error;
  }

  private static String words(ContainerStateTerminated end) {
    return requireNonNullElse(end.getMessage(), "");
  }

  private static Optional<Duration> runningFor(ContainerStatus status, Instant now) {
    return Optional.ofNullable(status.getState().getRunning())
        .map(running -> since(running.getStartedAt(), now));
  }

  private static Optional<PodCondition> condition(Pod pod, String type, String status) {
    return pod.getStatus().getConditions().stream()
        .filter(
            condition -> condition.getType().equals(type) && condition.getStatus().equals(status))
        .findFirst();
  }

  private static Duration since(@Nullable String time, Instant now) {
    Instant then = time == null ? now : Instant.parse(time);
    return then.isAfter(now) ? Duration.ZERO : Duration.between(then, now);
  }
}
