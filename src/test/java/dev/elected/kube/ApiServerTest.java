package dev.elected.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.election.Campaign;
import dev.elected.election.Leadership;
import dev.elected.election.LostLeadershipException;
import dev.elected.election.MemoryStore;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A write that is refused is never sent, so no server is needed. */
class ApiServerTest {
  private final Pod pod =
      new PodBuilder().withNewMetadata().withName("db-1").withUid("uid").endMetadata().build();
  private final Campaign campaign = Campaign.start(new MemoryStore(), "me", Duration.ofSeconds(2));
  private KubernetesClient client;
  private Kube kube;

  @BeforeEach
  void lead() {
    Config nowhere = Config.empty();
    nowhere.setMasterUrl("http://127.0.0.1:1");
    client = new KubernetesClientBuilder().withConfig(nowhere).build();
    Leadership term =
        Awaitility.await().until(campaign::leadership, Optional::isPresent).orElseThrow();
    kube = new ApiServer(client, term, Owner.byLabels(cluster(), ClusterLabels.of("db")));
  }

  @AfterEach
  void close() {
    campaign.close();
    client.close();
  }

  private static ElectedCluster cluster() {
    var cluster = new ElectedCluster();
    cluster.setMetadata(
        new ObjectMetaBuilder().withNamespace("shop").withName("db").withUid("own").build());
    return cluster;
  }

  private Stream<Runnable> changes() {
    return Stream.of(
        () -> kube.update(pod),
        () -> kube.delete(pod),
        () -> kube.forceDelete(pod),
        () -> kube.evict(pod));
  }

  @Test
  void refusesEveryKindOfWriteOnceTheTermHasEnded() {
    campaign.close();
    Stream<Runnable> others =
        Stream.of(
            () -> kube.create(pod),
            () -> kube.updateStatus(cluster(), cluster().getStatus()),
            () -> kube.patch(PodPatch.of(pod, Map.of(), Map.of())));

    Stream.concat(changes(), others)
        .forEach(
            write -> assertThatThrownBy(write::run).isInstanceOf(LostLeadershipException.class));
  }

  @Test
  void refusesToChangeOrDeleteWhatItsResourceDoesNotOwn() {
    changes()
        .forEach(
            write ->
                assertThatThrownBy(write::run)
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("Pod db-1 exists and belongs to something else"));
  }

  @Test
  void takesLabelsForProofOnlyWhereTheyMustBe() {
    pod.getMetadata().setLabels(ClusterLabels.of("db"));

    assertThat(Owner.byLabels(cluster(), ClusterLabels.of("db")).owns(pod)).isTrue();
    assertThat(Owner.byReference(cluster(), ClusterLabels.of("db")).owns(pod)).isFalse();
  }
}
