package dev.elected.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BulkheadTest {
  private final List<String> prompted = new ArrayList<>();
  private final Bulkhead<String> bulkhead = new Bulkhead<>(1, prompted::add);

  @Test
  void aFullLaneTurnsAwayItsOwnAndNoOther() {
    bulkhead.run(
        "dead",
        "a",
        () -> {
          assertThat(pass("dead", "b")).isEmpty();
          assertThat(pass("live", "c")).contains("c");
          assertThat(prompted).isEmpty();
          return "a";
        });
    assertThat(prompted).containsExactly("b");
  }

  @Test
  void promptsInTheOrderOfArrivalEvenAfterAFailure() {
    assertThatThrownBy(
            () ->
                bulkhead.run(
                    "lane",
                    "a",
                    () -> {
                      List.of("b", "c", "b").forEach(who -> pass("lane", who));
                      throw new IllegalStateException();
                    }))
        .isInstanceOf(IllegalStateException.class);
    assertThat(pass("lane", "b")).contains("b");
    assertThat(pass("lane", "c")).contains("c");
    assertThat(prompted).containsExactly("b", "c");
  }

  private Optional<String> pass(String lane, String who) {
    return bulkhead.run(lane, who, () -> who);
  }
}
