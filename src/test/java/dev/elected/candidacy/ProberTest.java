package dev.elected.candidacy;

import static dev.elected.candidacy.Fixtures.pod;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ProberTest {
  @Test
  void skipsRoundsOnlyInACrowdAndWhileAllIsWell() throws InterruptedException {
    assertThat(secondsBetweenRounds(false, CallResult.PASSED)).isEqualTo(1);
    assertThat(secondsBetweenRounds(true, CallResult.PASSED)).isEqualTo(2);
    assertThat(secondsBetweenRounds(true, CallResult.silent())).isEqualTo(1);
    assertThat(secondsBetweenRounds(true, CallResult.failed("HTTP 500"))).isEqualTo(1);
  }

  private static long secondsBetweenRounds(boolean crowded, CallResult result)
      throws InterruptedException {
    var examined = new CountDownLatch(1);
    try (var prober = new Prober((pod, timeout) -> result, examined::countDown, () -> crowded)) {
      prober.probe(List.of(pod("a")), pod("a").identity(), Duration.ofSeconds(5));
      examined.await();
      return prober.betweenRounds().toSeconds();
    }
  }
}
