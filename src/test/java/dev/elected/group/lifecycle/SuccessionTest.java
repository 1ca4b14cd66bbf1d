package dev.elected.group.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.candidacy.Fixtures;
import dev.elected.candidacy.GroupPod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuccessionTest {
  private static final Instant CREATED = Instant.parse("2026-06-01T00:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "Operator, 60, -5, 60",
    "Agent,    60, -5, 60",
    "Agent,     7, -5, 30",
    "Operator,  0, -5,  0",
    "Operator, 60,  5,  0",
    "Agent,    60,  5, 30"
  })
  void withTheRecordLostWaitsOutTheEarlierLeaseWhileAnOlderPodIsLeft(
      String mode, int earlierLease, int podMadeAt, int seconds) {
    var origin = new GroupPod.Origin("", "", "", CREATED.plusSeconds(podMadeAt).toString());
    Succession next =
        Succession.afterLoss(
            3,
            Duration.ofSeconds(earlierLease),
            Optional.empty(),
            Fixtures.group("spec: {mode: " + mode + "}"),
            List.of(Fixtures.pod("a").withOrigin(origin)),
            CREATED);

    assertThat(next.notBefore()).isEqualTo(CREATED.plusSeconds(seconds));
  }
}
