package dev.elected.quorum.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.quorum.FailureHistory;
import dev.elected.quorum.Observation;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Run other seeds with {@code -Dsimulation.from=N -Dsimulation.histories=M}. */
@Tag("simulation")
class MigrationSimulationTest {
  private static final long FROM = Long.getLong("simulation.from", 0);
  private static final long HISTORIES = Long.getLong("simulation.histories", 300);

  static Stream<Arguments> clusters() {
    return Stream.of(false, true)
        .flatMap(
            etcd ->
                Stream.of(
                        new int[] {1, 1},
                        new int[] {1, 3},
                        new int[] {3, 1},
                        new int[] {3, 3},
                        new int[] {3, 5},
                        new int[] {5, 3},
                        new int[] {5, 5})
                    .map(sizes -> Arguments.of(etcd, sizes[0], sizes[1])));
  }

  private static Map<String, String> violations(
      boolean etcd, int oldSize, int size, UnaryOperator<Observation> view) {
    Map<String, String> found = new TreeMap<>();
    for (long seed = FROM; seed < FROM + HISTORIES; seed++) {
      var history = new MigrationHistory(seed, etcd, oldSize, size);
      try {
        history.run(true, view);
      } catch (IllegalStateException broken) {
        List<String> diary = history.diary;
        found.putIfAbsent(
            broken.getMessage(),
            "seed "
                + seed
                + "\n"
                + String.join("\n", diary.subList(Math.max(0, diary.size() - 40), diary.size()))
                + "\n");
      }
    }
    return found;
  }

  @ParameterizedTest
  @MethodSource("clusters")
  void keepsEveryRuleAndCompletes(boolean etcd, int oldSize, int size) {
    assertThat(violations(etcd, oldSize, size, seen -> seen)).isEmpty();
  }

  /** ZooKeeper may elect the helper of a cluster of one, which then leaves. */
  @ParameterizedTest
  @CsvSource({"false, 1", "false, 3", "false, 5", "true, 1", "true, 3", "true, 5"})
  void movesLeadershipOnceWhoeverLeadsAtFirst(boolean etcd, int size) {
    for (long seed = 0; seed < 50; seed++) {
      var history = new MigrationHistory(seed, etcd, size, size);
      history.run(false, seen -> seen);
      assertThat(history.platform.servers.elections)
          .as("%s", history.diary)
          .isBetween(1, etcd || size > 1 ? 1 : 2);
    }
  }

  /** As if the planner took an old member's pod for gone while it runs. */
  @Test
  void findsAnOldMemberThatIsRemovedBeforeItHasStopped() {
    UnaryOperator<Observation> blind =
        seen -> {
          Map<MemberId, ObservedMember> members = new TreeMap<>(seen.members());
          members.replaceAll(
              (id, member) ->
                  seen.ledger().oldMember(id).isPresent()
                      ? member.withPod(Optional.empty())
                      : member);
          return seen.withMembers(members);
        };
    assertThat(violations(false, 3, 3, blind))
        .containsKey("an old member is removed while it can start");
  }

  /** As if the planner never found that a member has kept another configuration for long. */
  @Test
  void findsTheCutOverThatAMissedChangeHoldsUp() {
    UnaryOperator<Observation> patient =
        seen -> {
          FailureHistory known = seen.failures();
          return seen.withFailures(
              new FailureHistory(
                  known.resizeStuckFor(), Duration.ZERO, known.failedJoins(), known.failures()));
        };
    assertThat(violations(false, 3, 3, patient)).containsKey("it does not complete");
  }

  /** As if the planner let a lone server start again, or gave votes, as it does among several. */
  @Test
  void findsTheSecondClusterThatAFixedListMakes() {
    UnaryOperator<Observation> careless =
        seen -> {
          Migration migration = seen.ledger().migration().orElseThrow();
          List<OldMember> twice =
              List.of(migration.oldMembers().get(0), migration.oldMembers().get(0));
          return seen.withLedger(
              seen.ledger().withMigration(Optional.of(migration.withOldMembers(twice))));
        };
    assertThat(violations(false, 1, 3, careless).keySet())
        .containsAnyOf("there are two clusters", "an acknowledged write is lost");
  }
}
