package dev.elected.quorum.plan;

import static dev.elected.quorum.plan.Scenes.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Capabilities;
import dev.elected.quorum.Ids;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.progress.FailureTracker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MissedChangesTest {
  private final FailureTracker tracker = new FailureTracker();
  private final Observation staleVoter =
      cluster(leader(1), follower(2), follower(3).atConfigVersion(0));

  @Test
  void restatesTheConfigurationForAVoterThatStaysBehind() {
    assertThat(stepAt(100, ZAB, staleVoter).waits()).isTrue();
    assertThat(stepAt(104, ZAB, staleVoter).waits()).isTrue();
    assertThat(stepAt(105, ZAB, staleVoter).action())
        .contains(new Action.Restate(id(3), Quorum.in(staleVoter).orElseThrow()));
  }

  @Test
  void doesSoForAJoinerAndWhereNoMajorityHoldsTheConfiguration() {
    var joiner = cluster(leader(1), follower(2), learner(3).atConfigVersion(0));
    var both = cluster(leader(1), follower(2).atConfigVersion(0), follower(3).atConfigVersion(0));
    stepAt(0, ZAB, joiner);

    assertThat(stepAt(5, ZAB, joiner).action()).containsInstanceOf(Action.Restate.class);
    assertThat(stepAt(6, ZAB, both).action()).containsInstanceOf(Action.Restate.class);
  }

  @Test
  void doesSoForAVoterThatTookAChangeWhichNeverCommitted() {
    var ahead = cluster(leader(1), follower(2), follower(3).atConfigVersion(2));
    stepAt(0, ZAB, ahead);

    assertThat(stepAt(5, ZAB, ahead).action()).containsInstanceOf(Action.Restate.class);
  }

  @Test
  void givesEachChangeItsOwnTimeToArrive() {
    stepAt(0, ZAB, staleVoter);
    var later = cluster(leader(1).atConfigVersion(2), follower(2).atConfigVersion(2), follower(3));

    assertThat(stepAt(60, ZAB, later).waits()).isTrue();
  }

  @Test
  void backsOffAndSaysSoWhereThatHasNoEffect() {
    List<Integer> sentAt = new ArrayList<>();
    Step last = null;
    for (int second = 0; second < 300; second++) {
      int version = 1 + sentAt.size();
      var seen =
          cluster(
              leader(1).atConfigVersion(version),
              follower(2).atConfigVersion(version),
              follower(3).atConfigVersion(0));
      Step step = stepAt(second, ZAB, seen);
      if (step.action().isPresent()) {
        tracker.succeeded(step.action().get(), Duration.ofSeconds(second).toNanos());
        sentAt.add(second);
        last = step;
      }
    }

    assertThat(sentAt).startsWith(5, 11);
    assertThat(sentAt.stream().filter(second -> second >= 240)).hasSize(4);
    assertThat(last.message()).endsWith("That has had no effect.");
  }

  @Test
  void leavesARaftFollowerToItsLog() {
    stepAt(0, RAFT, staleVoter);
    Step step = stepAt(60, RAFT, staleVoter);

    assertThat(step.waits()).isTrue();
    assertThat(step.reason()).isEqualTo(Reason.CONFIG_VERSIONS_DIFFER);
  }

  private Step stepAt(int second, Capabilities engine, Observation seen) {
    long now = Duration.ofSeconds(second).toNanos();
    return new Planner(engine)
        .next(voters(3), seen.withFailures(tracker.follow(seen, Ids.range(3), false, now)));
  }
}
