package dev.elected.quorum;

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
 */
@RecordBuilder
public record PodState(
    String uid,
    String revision,
    Life life,
    Optional<Duration> runningFor,
    Optional<Duration> readyFor,
    Optional<Fault> fault)
    implements PodStateBuilder.With {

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
