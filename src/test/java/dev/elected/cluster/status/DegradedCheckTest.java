package dev.elected.cluster.status;

import static dev.elected.quorum.plan.Scenes.follower;
import static dev.elected.quorum.plan.Scenes.leader;
import static dev.elected.quorum.plan.Scenes.silent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.ConditionReason;
import dev.elected.api.Reason;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Specs;
import dev.elected.engine.ServerConfigs;
import dev.elected.quorum.Observation;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.plan.Scenes;
import dev.elected.support.CanonicalJson;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/**
 * Kubernetes makes a deleted claim again, and only its server can tell that the new one is blank.
 */
class DegradedCheckTest {
  private static final Duration JUST_NOW = Duration.ofSeconds(1);

  private static Optional<Reason> afterDisksLost(Scenes.Draft... members) {
    ClusterSnapshot snapshot = Specs.snapshot("", Map.of());
    var published =
        ServerConfigs.yaml(
            "{conditions: [{type: Degraded, status: 'True', reason: DisksLost, message: gone}]}");
    snapshot
        .resource()
        .setStatus(CanonicalJson.MAPPER.convertValue(published, ClusterStatus.class));
    Observation seen = Scenes.cluster(members);
    return new DegradedCheck(snapshot, seen, ClusterRecord.unfounded("id").with(seen.ledger()))
        .degraded(Optional.empty())
        .map(ConditionReason::reason);
  }

  @Test
  void disksStayLostWhileTheirPodsStartAgain() {
    assertThat(
            afterDisksLost(
                follower(1),
                silent(2).startedAgo(JUST_NOW),
                silent(3).failing(PodState.FaultKind.BLANK_DISK)))
        .contains(Reason.DISKS_LOST);
  }

  @Test
  void aDiskThatWasPutBackEndsTheAdviceToRecover() {
    assertThat(
            afterDisksLost(
                follower(1),
                silent(2).failing(PodState.FaultKind.CRASH),
                silent(3).startedAgo(JUST_NOW)))
        .contains(Reason.QUORUM_LOST);
    assertThat(
            afterDisksLost(
                follower(1),
                silent(2).startedAgo(Duration.ofMinutes(1)),
                silent(3).startedAgo(JUST_NOW)))
        .contains(Reason.QUORUM_LOST);
    assertThat(afterDisksLost(leader(1), follower(2), silent(3).startedAgo(JUST_NOW))).isEmpty();
  }
}
