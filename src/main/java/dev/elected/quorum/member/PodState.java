package dev.elected.quorum.member;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Optional;

/**
 * What Kubernetes says of a member's pod.
 *
 * @param revision empty if the operator does not know it
 * @param runningFor absent unless the server's container is running
 * @param readyFor absent unless the pod is Ready
 * @param fault why the server cannot start, if Kubernetes knows
 * @param location where it runs, and how it was made
 */
@RecordBuilder
public record PodState(
    String uid,
    String revision,
    Life life,
    Optional<Duration> runningFor,
    Optional<Duration> readyFor,
    Optional<Fault> fault,
    Location location)
    implements PodStateBuilder.With {
  /**
   * A pod's place and volumes.
   *
   * @param node empty until it is scheduled
   * @param zone empty if it is not known
   * @param placedFor the member whose {@link Placement} it was made with
   * @param pinnedTo the node of that placement
   * @param logVolume it has its member's log claim
   */
  public record Location(
      String node,
      String zone,
      Optional<MemberId> placedFor,
      Optional<String> pinnedTo,
      boolean logVolume) {
    public static final Location NOWHERE =
        new Location("", "", Optional.empty(), Optional.empty(), false);

    public Location inZone(String known) {
      return new Location(node, known, placedFor, pinnedTo, logVolume);
    }
  }

  /** Why a server cannot start. */
  public record Fault(FaultKind kind, String cause) {}

  /** How far a server gets. */
  public enum FaultKind {
    /** Its container is never run. */
    NOT_RUN,
    /** It runs, and ends at once. */
    CRASH,
    /** It refuses to resume on an empty disk. */
    BLANK_DISK,
    /** The server is not at fault, but another container keeps the pod from being Ready. */
    SIDECAR
  }

  public PodState failing(Fault how) {
    return withFault(Optional.of(how));
  }

  public boolean fails(FaultKind how) {
    return fault.filter(known -> known.kind() == how).isPresent();
  }

  /** How far the pod's deletion has come. */
  public enum Life {
    PRESENT,
    TERMINATING,
    /** Still there after its grace period, as on a dead node. */
    OVERDUE
  }

  public boolean terminating() {
    return life != Life.PRESENT;
  }
}
