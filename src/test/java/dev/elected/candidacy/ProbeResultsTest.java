package dev.elected.candidacy;

import static dev.elected.candidacy.Fixtures.pod;
import static dev.elected.election.policy.Candidate.Fitness.DOUBTFUL;
import static dev.elected.election.policy.Candidate.Fitness.FIT;
import static dev.elected.election.policy.Candidate.Fitness.UNFIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.election.policy.Candidate.Fitness;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProbeResultsTest {
  private static final List<GroupPod> PODS = List.of(pod("a"), pod("b"), pod("c"));

  @Test
  void itTakesThreeInARowToFallAndThreeToRecover() {
    assertThat(fitnessOfA("+++")).isEqualTo(FIT);
    assertThat(fitnessOfA("+++ x++ x++ +++ x++ x++")).isEqualTo(DOUBTFUL);
    assertThat(fitnessOfA("+++ x++ x++ x++")).isEqualTo(UNFIT);
    assertThat(fitnessOfA("+++ x++ x++ x++ +++ +++ x++ +++ +++")).isEqualTo(UNFIT);
    assertThat(fitnessOfA("+++ x++ x++ x++ +++ +++ +++")).isEqualTo(FIT);
  }

  @Test
  void aPodThatIsSlowToStartIsFitAtItsFirstPass() {
    assertThat(fitnessOfA("x++ x++ x++ x++ +++")).isEqualTo(FIT);
  }

  @Test
  void oneSilentNodeIsDead() {
    assertThat(fitnessOfA("+++ .++ .++ .++")).isEqualTo(UNFIT);
  }

  @Test
  void aProberThatHearsFewNodesBlamesNoneEvenAsTheNetworkHeals() {
    assertThat(fitnessOfA("+++ .++ ... ... ... .++")).isEqualTo(DOUBTFUL);
    assertThat(fitnessOfA("+++ ..+ ..+ ..+ ..+")).isEqualTo(DOUBTFUL);
  }

  @Test
  void aRefusalCountsEvenWhenOthersAreSilent() {
    assertThat(fitnessOfA("+++ x.. x.. x..")).isEqualTo(UNFIT);
  }

  @Test
  void aLoadOutlastsTwoSilencesButNoAnswerThatLacksIt() {
    PodHealth loaded = PodHealth.UNKNOWN.after(new CallResult(CallResult.Outcome.PASSED, "", 9.0));
    var unweighed = new CallResult(CallResult.Outcome.LOAD_UNKNOWN, "", null);
    PodHealth slow = loaded.after(CallResult.silent()).after(unweighed);
    assertThat(slow.last().load()).isEqualTo(9.0);
    assertThat(slow.fitness()).isEqualTo(FIT);
    assertThat(slow.after(unweighed).last().load()).isNull();
    assertThat(loaded.after(CallResult.PASSED).last().load()).isNull();
  }

  private static Fitness fitnessOfA(String rounds) {
    return Fixtures.probeResults(PODS, rounds).of(PODS.get(0)).fitness();
  }
}
