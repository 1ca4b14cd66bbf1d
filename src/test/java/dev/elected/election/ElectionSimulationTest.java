package dev.elected.election;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.election.ElectionWorld.Guard;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Each history is a minute of pauses, drift, partitions, stalls and restarts. Even seeds are
 * Failsafe.
 */
@Tag("simulation")
class ElectionSimulationTest {
  private static final int HISTORIES = Integer.getInteger("histories", 2000);

  @Test
  void noTwoLeadAtOnceNoStaleWriteCommitsAndALeaderReturns() {
    assertThat(firstViolation(Guard.NONE_MISSING)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = "NONE_MISSING", mode = EnumSource.Mode.EXCLUDE)
  void findsTheViolationWithoutAGuard(Guard missing) {
    assertThat(firstViolation(missing))
        .get()
        .asString()
        .containsAnyOf(
            missing == Guard.RENEWALS_KEPT_APART
                ? new String[] {"a renewal wrote the whole record"}
                : new String[] {"two leaders", "stale write"});
  }

  private static Optional<String> firstViolation(Guard missing) {
    return LongStream.range(0, HISTORIES)
        .mapToObj(
            seed ->
                new ElectionWorld(seed, missing).run().map(what -> "seed " + seed + ": " + what))
        .flatMap(Optional::stream)
        .findFirst();
  }
}
