package dev.elected.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import dev.elected.group.model.Problem;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RechecksTest {
  private static final Problem QUOTA = Problem.stalled(Reason.SECRET_REFUSED, "over quota");
  private static final Problem LABELS = Problem.degraded(Reason.LABELS_REFUSED, "denied");

  private boolean crowded = true;
  private final Rechecks rechecks = new Rechecks(() -> crowded);

  @Test
  void backsOffToAboutAMinuteWhileAProblemWaitsForAPerson() {
    assertThat(waitAt(100, QUOTA)).isEqualTo(2);
    assertThat(waitAt(104, QUOTA)).isEqualTo(4);
    assertThat(waitAt(116, QUOTA)).isEqualTo(16);
    assertThat(waitAt(3600, QUOTA)).isBetween(30L, 90L);
  }

  @Test
  void beginsAnewWithAnotherProblemAndWithOneThatComesBack() {
    waitAt(0, QUOTA);
    assertThat(waitAt(600, QUOTA, LABELS)).isEqualTo(2);
    assertThat(waitAt(700)).isBetween(30L, 90L);
    assertThat(waitAt(800, QUOTA, LABELS)).isEqualTo(2);
  }

  @Test
  void doesNotBackOffFromWhatEndsByItself() {
    for (Problem passing :
        List.of(
            Problem.storeUnavailable("timed out"),
            Problem.waiting(Reason.WAITING_FOR_EARLIER_GROUP, "soon"))) {
      waitAt(0, QUOTA, passing);
      assertThat(waitAt(600, QUOTA, passing)).isEqualTo(2);
    }
  }

  @Test
  void doesNotBackOffAmongFewGroups() {
    crowded = false;
    waitAt(0, QUOTA);
    assertThat(waitAt(600, QUOTA)).isEqualTo(2);
  }

  private long waitAt(int second, Problem... problems) {
    return rechecks.after(List.of(problems), Instant.ofEpochSecond(second)).toSeconds();
  }
}
