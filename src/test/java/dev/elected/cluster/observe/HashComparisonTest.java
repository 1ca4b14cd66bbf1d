package dev.elected.cluster.observe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.engine.Checksum;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.member.MemberId;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HashComparisonTest {
  private final List<Integer> asked = new ArrayList<>();

  private int behind;

  private HashComparison.Voter voter(int id, String release, long compacted, long hash) {
    var client =
        (MemberClient)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {MemberClient.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("head")) {
                    return new MemberClient.Head(100, id == behind ? 8 : 9);
                  }
                  asked.add(id);
                  return new Checksum(9, compacted, hash);
                });
    return new HashComparison.Voter(new MemberId(id), "pod" + id, "e" + id, release, client);
  }

  private HashComparison of(long... hashes) {
    return new HashComparison(
        IntStream.range(0, hashes.length)
            .mapToObj(i -> voter(i + 1, "3.5.16", 0, hashes[i]))
            .toList(),
        hashes.length / 2 + 1);
  }

  @Test
  void stallsNoMoreMembersThanItNeedsWhileTheyAgree() {
    assertThat(of(1, 1, 1).compare(2).state()).isEqualTo(Integrity.State.SAME);
    assertThat(asked).containsExactly(1, 2);
  }

  @Test
  void blamesOnlyThoseThatDifferFromAMajority() {
    assertThat(of(1, 2, 1, 3, 1).compare(2).outliers())
        .containsExactly(new MemberId(2), new MemberId(4));
    assertThat(of(1, 1, 2, 2).compare(4).state()).isEqualTo(Integrity.State.DISPUTED);
  }

  @Test
  void blamesNobodyAcrossACompactionOrAnUpgrade() {
    for (var odd : List.of(voter(3, "3.5.16", 5, 2), voter(3, "3.6.0", 0, 2))) {
      assertThat(
              new HashComparison(
                      List.of(voter(1, "3.5.16", 0, 1), voter(2, "3.5.16", 0, 1), odd), 2)
                  .compare(3)
                  .state())
          .isEqualTo(Integrity.State.UNKNOWN);
    }
  }

  @Test
  void blamesAMemberThatHasAppliedTheSameLogToFewerRevisions() {
    behind = 1;

    assertThat(of(1, 1, 1).compare(2).outliers()).containsExactly(new MemberId(1));
  }

  @Test
  void takesAHashThatStillMovesForNoConfirmation() {
    HashComparison.Comparison first = of(1, 1, 2).compare(3);

    assertThat(of(1, 1, 2).compare(3).confirms(first)).isTrue();
    assertThat(of(1, 1, 3).compare(3).confirms(first)).isFalse();
  }
}
