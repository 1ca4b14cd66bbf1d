package dev.elected.cluster.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.engine.all.Engines;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.member.PodState.Life;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OldPodControlTest {
  private static final Instant STOPPED = Instant.parse("2027-01-01T00:00:00Z");
  private static final String POD =
      """
      metadata: {name: old-0, uid: first, annotations: {elected.dev/stopped-at: "%s"}}
      spec: {terminationGracePeriodSeconds: 30, containers: [{name: server, image: "%s"}]}
      status: {containerStatuses: [{name: server, restartCount: 0, state: {%s}}]}
      """;

  @ParameterizedTest
  @CsvSource({
    "zk, 'waiting: {reason: CrashLoopBackOff}', 1, false, false, PRESENT",
    "zk#stopped, 'running: {startedAt: \"2026-01-01T00:00:00Z\"}', 1, false, false, TERMINATING",
    "zk#stopped, 'running: {startedAt: \"2026-01-01T00:00:00Z\"}', 60, false, false, OVERDUE",
    "zk#stopped, 'waiting: {reason: InvalidImageName}', 60, true, true, PRESENT",
    "zk#stopped, 'waiting: {reason: CrashLoopBackOff}', 600, true, false, PRESENT",
  })
  void takesAPodForStoppedOnlyOnTheKubeletsWordAndForHeldEverAfter(
      String image, String container, int seconds, boolean held, boolean stopped, Life life) {
    var control =
        new OldPodControl(
            Serialization.unmarshal(POD.formatted(STOPPED, image, container), Pod.class));
    PodState state = control.state(Engines.named("zookeeper"), STOPPED.plusSeconds(seconds));

    assertThat(control.isHeld()).isEqualTo(held);
    assertThat(!state.uid().equals("first")).isEqualTo(stopped);
    assertThat(state.life()).isEqualTo(life);
  }
}
