package dev.elected.candidacy;

import static dev.elected.candidacy.Fixtures.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.election.RosterEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RosterTest {
  private static final List<GroupPod> MANY =
      IntStream.range(0, 300).mapToObj(i -> pod("p" + i)).toList();

  @Test
  void idsAreUniqueAndKeptForLifeAndRunOutAt255() {
    var random = new Random(1);
    List<RosterEntry> roster = List.of();
    for (int round = 0; round < 100; round++) {
      double share = 0.6 + 0.4 * random.nextDouble();
      List<GroupPod> pods = MANY.stream().filter(pod -> random.nextDouble() < share).toList();
      List<RosterEntry> staying = new ArrayList<>(roster);
      Set<String> gone = Roster.absent(roster, pods);
      staying.removeIf(member -> gone.contains(member.identity()));
      roster = next(roster, pods);
      assertThat(Set.copyOf(roster).containsAll(staying)).isTrue();
      assertThat(roster)
          .extracting(RosterEntry::id)
          .doesNotHaveDuplicates()
          .hasSize(Math.min(255, pods.size()));
    }
  }

  @Test
  void aStatefulSetsIdWaitsForItsPod() {
    List<RosterEntry> away = next(next(List.of(), List.of(ordinal("old"))), List.of(pod("other")));
    assertThat(next(away, List.of(pod("other"), ordinal("new"))))
        .containsExactly(
            new RosterEntry(1, "db-0", "new", true), new RosterEntry(2, "other", "u", false));
  }

  @Test
  void aReservedIdIsGivenAwayLast() {
    List<RosterEntry> roster = next(next(List.of(), List.of(ordinal("old"))), MANY.subList(0, 254));
    assertThat(roster.get(0).name()).isEqualTo("db-0");
    assertThat(next(roster, MANY.subList(0, 255)).get(0).name()).isEqualTo("p254");
  }

  @Test
  void labelsRestoreALostRoster() {
    GroupPod labelled = pod("b", "metadata: {labels: {id.elected.dev/g: '1'}}");
    assertThat(next(List.of(), List.of(pod("a"), labelled)))
        .extracting(RosterEntry::name)
        .containsExactly("b", "a");
  }

  private static GroupPod ordinal(String uid) {
    return pod(
        "db-0",
        "metadata: {uid: " + uid + ", ownerReferences: [{controller: true, kind: StatefulSet}]}");
  }

  private static List<RosterEntry> next(List<RosterEntry> roster, List<GroupPod> pods) {
    return Roster.assign(roster, pods, Roster.absent(roster, pods));
  }
}
