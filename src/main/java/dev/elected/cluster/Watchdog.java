package dev.elected.cluster;

import dev.elected.api.ConditionReason;
import dev.elected.api.Reason;
import dev.elected.api.ActionStatus;
import dev.elected.api.ClusterStatus;
import dev.elected.api.ElectedCluster;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Progress;
import dev.elected.quorum.Wanted;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * Lets no wait go on in silence. Whatever a cluster waits for, foreseen or not, it is Degraded once
 * it has made no progress for a while. Every status passes through here.
 */
final class Watchdog {
  

  /** With a pass's longest back-off, that is within two minutes. */
  static final Duration PATIENCE = Duration.ofSeconds(90);

  /** Progress is noted in status no more often than this. */
  private static final Duration GRAIN = Duration.ofSeconds(10);

  /** A new operator first tries to end a wait that it finds. */
  private static final Duration FIRST_TRIES = Duration.ofSeconds(10);

  private final Progress progress = new Progress();
  private final Time time;
  private final long startedAt;
  private boolean advanced;
  private Optional<String> lastingFailure = Optional.empty();

  Watchdog(Time time) {
    this.time = time;
    this.startedAt = time.nanos();
  }

  void follow(Wanted wanted, List<ActionStatus> answers, Observation seen, Optional<String> copy) {
    advanced |= progress.advances(List.of(wanted, answers), seen, wanted.minReady(), copy);
    lastingFailure = seen.setbacks().lastingCause();
  }

  /** The verdict, with the time of the last progress and any lack of it. */
  Verdict check(ElectedCluster resource, Verdict verdict, Instant now) {
    if (verdict.atRest()) {
      progress.reset();
      return verdict;
    }
    ClusterStatus status = resource.getStatus();
    boolean edited = status.observedGeneration() != resource.getMetadata().getGeneration();
    Instant last =
        Optional.ofNullable(status.lastProgressTime())
            .map(Instant::parse)
            .filter(known -> !(advanced || edited) || now.isBefore(known.plus(GRAIN)))
            .orElse(now.truncatedTo(ChronoUnit.SECONDS));
    boolean published =
        status.isDegradedBy(Reason.NO_PROGRESS);
    boolean overdue =
        now.isAfter(last.plus(PATIENCE))
            && (published || time.nanos() - startedAt > FIRST_TRIES.toNanos());
    Verdict timed = verdict.progressedAt(last);
    return overdue && verdict.stalled().isEmpty() && verdict.degraded().isEmpty()
        ? timed.degradedBy(noProgress(last, verdict.afterFailure(lastingFailure)))
        : timed;
  }

  private static ConditionReason noProgress(Instant since, Verdict verdict) {
    return new ConditionReason(Reason.NO_PROGRESS,
        "Nothing has advanced since %s. %s %s %s"
            .formatted(
                since,
                Causes.sentence(verdict.activity().message(), 400),
                Causes.sentence(verdict.detail(), 400),
                wayOut(verdict))
            .replaceAll(" +", " "));
  }

  /** Called once the pass's last status is stored. */
  void published() {
    advanced = false;
  }

  private static String wayOut(Verdict verdict) {
    if (verdict.failing()) {
      return "Remove that cause, or revert the last edit; the operator goes on trying.";
    }
    return switch (verdict.activity().reason()) {
      case FOUNDING, WAKING, ADDING_MEMBER, RESTARTING_MEMBER, CATCHING_UP ->
          "See that pod's log and Events, and mend what they show; or revert the last edit.";
      case REMOVING_MEMBER, DISCARDING_DISK, WAITING_FOR_KUBERNETES, HIBERNATED ->
          "Look for a finalizer or a dead node that holds that object.";
      case GROWING_STORAGE -> "See the claims' Events, or restart the members.";
      case RESTORING, RECOVERING ->
          "See the log of that member's pod NAME-N-disk. Keep every claim meanwhile.";
      case PEER_SETS_DIFFER -> "Put the engine's list of members right.";
      default -> "Check those members' logs, and the network between them and to the operator.";
    };
  }
}
