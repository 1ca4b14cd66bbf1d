package dev.elected.quorum.plan;

import static dev.elected.quorum.plan.Scenes.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.PodState;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class QuorumCheckTest {
  private final Planner planner = new Planner(RAFT);

  static Stream<Arguments> disagreements() {
    return Stream.of(
        Arguments.of(silent(3), Reason.MEMBER_UNREACHABLE),
        Arguments.of(follower(3).being(PodState.Life.TERMINATING), Reason.MEMBER_UNREACHABLE),
        Arguments.of(follower(3).following(2), Reason.MEMBER_NOT_FOLLOWING),
        Arguments.of(follower(3).inTerm(4), Reason.TERMS_DIFFER),
        Arguments.of(follower(3).withChangePending(), Reason.CHANGE_PENDING),
        Arguments.of(follower(3).atConfigVersion(0), Reason.CONFIG_VERSIONS_DIFFER),
        Arguments.of(follower(3).unawareOf(2), Reason.PEER_SETS_DIFFER),
        Arguments.of(follower(3).farBehind(), Reason.CATCHING_UP));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("disagreements")
  void waitsToGrowWhileOneVoterDisagreesAndNamesHow(Scenes.Draft third, Reason reason) {
    Step step = planner.next(voters(5), cluster(leader(1), follower(2), third));

    assertThat(step.waits()).isTrue();
    assertThat(step.reason()).isEqualTo(reason);
    assertThat(step.message()).startsWith("Member 3 ");
  }

  @Test
  void namesThePeersThatDiffer() {
    assertThat(
            planner
                .next(voters(5), cluster(leader(1), follower(2), follower(3).unawareOf(2)))
                .message())
        .contains("[e2]");
  }

  @Test
  void namesNoLeaderThatAMinorityFollows() {
    assertThat(Quorum.in(cluster(leader(1), silent(2), silent(3)))).isEmpty();
  }

  @Test
  void trustsTheHigherOfTwoClaims() {
    var seen = cluster(leader(1).inTerm(4), follower(2), leader(3));

    assertThat(Quorum.in(seen).map(Quorum::leader)).contains(id(3));
  }

  @Test
  void neverGoesBackToATermBelowThePublishedOne() {
    var seen = cluster(leader(1), follower(2), follower(3));

    assertThat(Quorum.in(new Observation(seen.ledger(), seen.members(), 6, Duration.ZERO)))
        .isEmpty();
  }

  @Property(seed = "1", tries = 500)
  void stopsNoServingVoterThatTheQuorumNeeds(
      @ForAll @IntRange(min = 3, max = 9) int size,
      @ForAll @IntRange(min = 0, max = 511) int downBits,
      @ForAll @IntRange(min = 1, max = 9) int wantedSize) {
    Predicate<Integer> down = id -> id > 1 && (downBits >> (id - 1) & 1) == 1;
    var seen =
        cluster(
            IntStream.rangeClosed(1, size)
                .mapToObj(
                    id -> id == 1 ? leader(1) : down.test(id) ? silent(id).on("new") : follower(id))
                .toArray(Scenes.Draft[]::new));
    long up = IntStream.rangeClosed(1, size).boxed().filter(down.negate()).count();

    Ledger next = planner.next(desired(wantedSize, "new"), seen).ledger().orElse(seen.ledger());

    next.restart().ifPresent(restart -> assertThat(up - 1).isGreaterThan(size / 2));
    for (MemberId leaving : next.ids(state -> state.phase() == MemberState.Phase.LEAVING)) {
      assertThat(up).isGreaterThan(size / 2);
      assertThat(up - (down.test(leaving.value()) ? 0 : 1)).isGreaterThan((size - 1) / 2);
    }
    assertThat(next.ids(MemberState::joins)).hasSize(up == size && wantedSize > size ? 1 : 0);
  }
}
