package dev.elected.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TicksTest {
  @Test
  void pollsOfOnePeriodShareTheirTimesAndAreNeverLate() {
    Duration period = Duration.ofMillis(1400);
    List<Long> starts = new Random(1).longs(1000, -500_000_000, 500_000_000).boxed().toList();
    assertThat(starts)
        .allSatisfy(
            start ->
                assertThat(Ticks.next(start, period) - start)
                    .isBetween(1_300_000_000L, period.toNanos()));
    assertThat(starts.stream().map(start -> Ticks.next(start, period)).distinct()).hasSize(10);
  }

  @Test
  void aShortPeriodIsKeptExactly() {
    assertThat(Ticks.next(7, Duration.ofMillis(50))).isEqualTo(50_000_007);
  }
}
