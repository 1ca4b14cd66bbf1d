package dev.elected.cluster.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.engine.ServerConfigs;
import dev.elected.quorum.DiskTask;
import dev.elected.quorum.ledger.Rebootstrap;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecoveryPodsTest {
  @Test
  void takesAFailedTryOfARecoveryForWorkThatGoesOn() {
    Pod failed =
        CanonicalJson.MAPPER.convertValue(
            ServerConfigs.yaml(
                "{metadata: {name: db-1-disk}, spec: {initContainers: [{name: tool}]}, status: {phase: Failed, initContainerStatuses: [{name: tool, state: {terminated: {exitCode: 1, message: server is stopping}}}]}}"),
            Pod.class);

    DiskTask diskTask =
        RecoveryPods.read(failed, Rebootstrap.Stage.REFOUNDING, Optional.empty(), Instant.now());

    assertThat(diskTask.state()).isEqualTo(DiskTask.TaskState.RUNNING);
    assertThat(diskTask.message()).contains("tried again", "server is stopping");
  }
}
