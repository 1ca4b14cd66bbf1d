package dev.elected.e2e.progress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Store;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A connection to a pod that is gone gets no answer, and its client waits out its session. */
@EndToEnd
class DrainTest {

  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.LIGHT)
  void takesAStoppingPodOutOfEveryServiceWhileItStillServes(Engine engine, Scene scene) {
    Cluster cluster = scene.start(engine, "replicas: 1");
    assertThat(
            Kube.json(cluster.pod(1))
                .at("/spec/containers/0/lifecycle/preStop/sleep/seconds")
                .asInt())
        .isPositive();
    // A longer drain, so that the outcome does not depend on this machine's speed.
    cluster.edit(
        "podTemplate: {spec: {terminationGracePeriodSeconds: 60, containers: [{name: %s, lifecycle: {preStop: {sleep: {seconds: 40}}}}]}}"
            .formatted(engine));
    cluster.awaitReady();
    Pod pod = cluster.pod(1);
    List<String> services = List.of(cluster.name(), cluster.podName(1), cluster.name() + "-leader");

    cluster.podResource(1).delete();

    for (String service : services) {
      Wait.until(
          service + " to drop the pod",
          () -> Kube.podsBehind(scene.namespace(), service).isEmpty());
    }
    try (Store store = engine.connect(pod)) {
      store.write("still-serving");
    }
  }
}
