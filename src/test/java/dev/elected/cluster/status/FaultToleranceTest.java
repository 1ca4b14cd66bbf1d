package dev.elected.cluster.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.ConditionReason;
import dev.elected.api.Reason;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultToleranceTest {
  @ParameterizedTest
  @CsvSource({
    "2, a b c, MEMBERS_SPREAD, 'zone east, which has [1, 2]'",
    "2, a c d, MEMBERS_SPREAD, also survive",
    "2, a c e, MEMBERS_SPREAD, known to have a zone",
    "2, a a c, MEMBERS_SHARE_NODE, 'node a, which has [1, 2]'",
    "3, a a c c d, MEMBERS_SPREAD, also survive",
    "3, a a c d, MEMBERS_SHARE_NODE, node a",
    "2, a c, TOO_FEW_MEMBERS, every member",
    "1, a, TOO_FEW_MEMBERS, every member"
  })
  void judgesByTheVotersThatServe(int majority, String placed, Reason reason, String words) {
    SortedMap<String, String> nodes = new TreeMap<>();
    Stream.of(placed.split(" ", -1))
        .forEach(node -> nodes.put(Integer.toString(nodes.size() + 1), node));
    var zones = Map.of("a", "east", "b", "east", "c", "west", "d", "north");

    ConditionReason verdict = new FaultTolerance(majority, nodes, zones, false).verdict();

    assertThat(verdict.reason()).isEqualTo(reason);
    assertThat(verdict.message()).contains(words);
  }
}
