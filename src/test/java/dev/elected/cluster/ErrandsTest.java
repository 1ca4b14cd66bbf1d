package dev.elected.cluster;

import dev.elected.support.CanonicalJson;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.engine.Blueprints;
import dev.elected.quorum.Errand;
import dev.elected.quorum.Refounding;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ErrandsTest {
  @Test
  void takesAFailedTryOfARecoveryForWorkThatGoesOn() {
    Pod failed =
        CanonicalJson.MAPPER.convertValue(
            Blueprints.yaml(
                "{metadata: {name: db-1-disk}, status: {phase: Failed, initContainerStatuses: [{name: tool, state: {terminated: {exitCode: 1, message: server is stopping}}}]}}"),
            Pod.class);

    Errand errand = Errands.read(failed, Refounding.Stage.REFOUNDING, Instant.now());

    assertThat(errand.state()).isEqualTo(Errand.State.RUNNING);
    assertThat(errand.message()).contains("tried again", "server is stopping");
  }
}
