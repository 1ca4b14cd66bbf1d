package dev.elected.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.api.ElectedCluster;
import dev.elected.election.Campaign;
import dev.elected.election.Leadership;
import dev.elected.election.LostLeadershipException;
import dev.elected.election.MemoryStore;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** A replica that resumes after its term has ended must send nothing, so no server is needed. */
class LostTermTest {
  @Test
  void refusesEveryKindOfWrite() {
    Leadership past;
    try (Campaign campaign = Campaign.start(new MemoryStore(), "me", Duration.ofSeconds(2))) {
      past = Awaitility.await().until(campaign::leadership, Optional::isPresent).orElseThrow();
    }
    Config nowhere = Config.empty();
    nowhere.setMasterUrl("http://127.0.0.1:1");
    Pod pod =
        new PodBuilder().withNewMetadata().withName("db-1").withUid("uid").endMetadata().build();
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(nowhere).build()) {
      Kube kube = new ApiServer(client, "shop", past);
      List<Runnable> writes =
          List.of(
              () -> kube.create(pod),
              () -> kube.update(pod),
              () -> kube.updateStatus(new ElectedCluster()),
              () -> kube.patchMetadata(pod, Json.MAPPER.createObjectNode()),
              () -> kube.delete(pod),
              () -> kube.forceDelete(pod),
              () -> kube.evict(pod));

      writes.forEach(
          write -> assertThatThrownBy(write::run).isInstanceOf(LostLeadershipException.class));
    }
  }
}
