package dev.elected.quorum;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What has lately failed or stood still, so that the planner can go round it. It is kept in memory
 * only: a new operator merely tries everything again.
 *
 * @param resizeStuckFor how long the members have been neither as wanted, nor changed, nor copying
 * @param configVersionsStillFor how long the same configuration versions have been seen
 * @param failedJoins how many joiners have been given up since the last one got in
 * @param failures by {@link #keyOf}
 */
public record FailureHistory(
    Duration resizeStuckFor,
    Duration configVersionsStillFor,
    int failedJoins,
    Map<String, Failure> failures) {
  public static final FailureHistory NONE =
      new FailureHistory(Duration.ZERO, Duration.ZERO, 0, Map.of());

  /** Longer than an engine refuses a change merely because a member is new. */
  private static final Duration PERSISTENT = Duration.ofSeconds(10);

  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(15);
  private static final Duration STUCK = Duration.ofSeconds(30);

  /**
   * The tries of one action.
   *
   * @param cause of the last; empty if it was accepted, and is wanted again all the same
   * @param declined every voter took some peer to be disconnected
   * @param lasted from the first to the last
   * @param idleFor since the last
   */
  public record Failure(String cause, boolean declined, Duration lasted, Duration idleFor) {
    boolean persists() {
      return lasted.compareTo(PERSISTENT) >= 0;
    }

    private Step applyTo(Step step) {
      boolean early = persists() && idleFor.compareTo(backoff(lasted)) < 0;
      Step next = early ? step.withAction(Optional.empty()) : step;
      return cause.isEmpty()
          ? next.withMessage(step.message() + " That has had no effect.")
          : next.withFailure(Optional.of(cause));
    }
  }

  /** The pause before another try of something that has been failing for that long. */
  public static Duration backoff(Duration failingFor) {
    return Collections.min(List.of(failingFor.dividedBy(4), LONGEST_BACKOFF));
  }

  /** The same for every try of one action. */
  public static String keyOf(Action action) {
    String term = action instanceof Action.HandOver move ? "/" + move.quorum().term() : "";
    return action.getClass().getSimpleName() + "/" + action.member() + term;
  }

  /** Why an action keeps failing, though another wait may hide it for the moment. */
  public Optional<String> lastingCause() {
    return failures.values().stream()
        .filter(Failure::persists)
        .map(Failure::cause)
        .filter(cause -> !cause.isEmpty())
        .min(Comparator.naturalOrder());
  }

  public boolean resizeIsStuck() {
    return resizeStuckFor.compareTo(STUCK) >= 0;
  }

  public boolean keepsFailing(Action action) {
    return failureOf(action).filter(Failure::persists).isPresent();
  }

  public boolean everyVoterKeepsDeclining() {
    return failures.values().stream()
        .anyMatch(failure -> failure.declined() && failure.lasted().compareTo(STUCK) >= 0);
  }

  /** The step with the cause of its last failure; and as a wait, until its next try is due. */
  public Step applyTo(Step step) {
    return step.action()
        .flatMap(this::failureOf)
        .filter(failure -> failure.persists() || !failure.cause().isEmpty())
        .map(failure -> failure.applyTo(step))
        .orElse(step);
  }

  private Optional<Failure> failureOf(Action action) {
    return Optional.ofNullable(failures.get(keyOf(action)));
  }
}
