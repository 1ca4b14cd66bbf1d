package dev.elected.group;

import dev.elected.api.Reason;
import dev.elected.group.model.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * When to look at a group again if no event comes first. One mistake can stall a thousand groups
 * for days, so among many groups, a problem that waits for a person is tried less and less often.
 */
final class Rechecks {
  static final Duration SOON = Duration.ofSeconds(2);

  private final BooleanSupplier crowded;
  private Set<Reason> reasons = Set.of();
  private Instant since = Instant.EPOCH;

  Rechecks(BooleanSupplier crowded) {
    this.crowded = crowded;
  }

  Duration after(List<Problem> problems, Instant now) {
    Set<Reason> found =
        problems.stream().map(one -> one.cause().reason()).collect(Collectors.toSet());
    if (!found.equals(reasons)) {
      reasons = found;
      since = now;
    }
    if (problems.isEmpty()) {
      return aboutAMinute();
    } else if (!crowded.getAsBoolean() || problems.stream().anyMatch(Rechecks::endsByItself)) {
      return SOON;
    }
    Duration backOff = Collections.max(List.of(Duration.between(since, now), SOON));
    return Collections.min(List.of(backOff, aboutAMinute()));
  }

  private static boolean endsByItself(Problem problem) {
    return problem.severity() == Problem.Severity.WAITING
        || problem.cause().reason() == Reason.STORE_UNAVAILABLE;
  }

  /** A takeover starts all groups together, and they must not go on rereading in one burst. */
  private static Duration aboutAMinute() {
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(30_000, 90_000));
  }
}
