package dev.elected.group.leader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.group.leader.GroupWorld.Guard;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each history is ten minutes of a group's life. */
class GroupSimulationTest {
  private static final int HISTORIES = Integer.getInteger("histories", 200);

  @Test
  void keepsEveryPromise() {
    assertThat(firstViolation(Guard.NONE_MISSING)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = "NONE_MISSING", mode = EnumSource.Mode.EXCLUDE)
  void findsTheViolationWithoutAGuard(Guard missing) {
    assertThat(firstViolation(missing)).get().asString().contains(missing.violation);
  }

  private static Optional<String> firstViolation(Guard missing) {
    return LongStream.range(0, HISTORIES)
        .mapToObj(
            seed -> new GroupWorld(seed, missing).run().map(what -> "seed " + seed + ": " + what))
        .flatMap(Optional::stream)
        .findFirst();
  }
}
