package dev.elected.candidacy;

import static dev.elected.candidacy.Fixtures.pod;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ExaminerTest {
  @Test
  void skipsRoundsOnlyInACrowdAndWhileAllIsWell() throws InterruptedException {
    assertThat(secondsBetweenRounds(false, Finding.PASSED)).isEqualTo(1);
    assertThat(secondsBetweenRounds(true, Finding.PASSED)).isEqualTo(2);
    assertThat(secondsBetweenRounds(true, Finding.silent())).isEqualTo(1);
    assertThat(secondsBetweenRounds(true, Finding.failed("HTTP 500"))).isEqualTo(1);
  }

  private static long secondsBetweenRounds(boolean crowded, Finding finding)
      throws InterruptedException {
    var examined = new CountDownLatch(1);
    try (var examiner =
        new Examiner((pod, timeout) -> finding, examined::countDown, () -> crowded)) {
      examiner.examine(List.of(pod("a")), pod("a").identity(), Duration.ofSeconds(5));
      examined.await();
      return examiner.betweenRounds().toSeconds();
    }
  }
}
