package dev.elected.e2e.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A store that does not answer holds up only the groups that it serves. */
@EndToEnd
@Isolated
@Tag("soak")
class SlowStoreTest {
  /** More than the operator has carriers for its virtual threads. */
  private static final int STORES = 8;

  @Test
  void lookupsThatHangCostNeitherAnotherGroupNorTheOperatorItsTerm(Scene scene) {
    List<Cluster> stores =
        IntStream.range(0, STORES)
            .mapToObj(number -> scene.apply(Engine.ETCD, "store" + number, "replicas: 1"))
            .toList();
    stores.forEach(Cluster::awaitReady);
    List<Group> stored = stores.stream().map(store -> groupOn(store, scene)).toList();
    stored.forEach(group -> group.await("its store", status -> status.at("/store").isObject()));
    Workloads.web(scene, "Deployment", "web", 2);
    Group bystander = Group.apply(scene, "web", "web", Workloads.PROBED);
    Status before = bystander.awaitMembers(2);
    long operatorsTerm = Operator.term();

    Sandbox.pauseDns()
        .during(
            () -> {
              for (Group group : stored) {
                assertThat(group.awaitReason("Degraded", "StoreUnavailable")).contains("DNS");
              }
              Status after = bystander.moveTo(bystander.others(before.leaderPod()).get(0));
              assertThat(after.term()).isEqualTo(before.term() + 1);
            });

    assertThat(Operator.term()).isEqualTo(operatorsTerm);
  }

  private static Group groupOn(Cluster store, Scene scene) {
    String spec = "mode: Agent, store: {clusterRef: {name: " + store.name() + "}}";
    return Group.apply(scene, "job-" + store.name(), "job", spec);
  }
}
