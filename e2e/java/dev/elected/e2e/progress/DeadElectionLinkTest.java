package dev.elected.e2e.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A ZooKeeper member that is cut off does not hear that a peer has closed their connection. */
@Isolated
@EndToEnd
@Tag("soak")
class DeadElectionLinkTest {
  /** Longer than the new pod goes on dialling the member that is cut off. */
  private static final Duration REST_OF_PARTITION = Duration.ofSeconds(20);

  @Test
  void getsBackAMemberThatWasCutOffWhileAFollowerWasReplaced(Scene scene) {
    assumeTrue(Engine.chosen().contains(Engine.ZOOKEEPER));
    Cluster cluster = scene.start(Engine.ZOOKEEPER, "");
    Writer writer = scene.writeTo(cluster);
    Pod cutOff = cluster.pod(1);
    Pod replaced = cluster.pod(2);

    Sandbox.isolate(Pods.node(cutOff))
        .during(
            () -> {
              Pods.delete(List.of(replaced));
              Wait.until(
                  "the new pod to serve",
                  () -> {
                    Pod now = cluster.awaitPod(2);
                    return !Kube.uid(now).equals(Kube.uid(replaced)) && Pods.isReady(now);
                  });
              Wait.lasting(REST_OF_PARTITION);
            });
    Map<String, String> others = cluster.lives();
    others.remove(Pods.name(cutOff));

    cluster.awaitRecovery();
    writer.verify();
    assertThat(cluster.lives()).containsAllEntriesOf(others);
    assertThat(cluster.kubectl("logs", "--previous", Pods.name(cutOff)).succeeded())
        .contains("elected: the server has waited");
  }
}
