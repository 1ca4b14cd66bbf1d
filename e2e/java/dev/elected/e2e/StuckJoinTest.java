package dev.elected.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Writer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A joiner that runs and never gets in. ZooKeeper starts slowly enough to be frozen first. */
@Tag("soak")
@EndToEnd
class StuckJoinTest {
  @Test
  void startsOverOnACleanDisk(Scene scene) {
    Cluster cluster =
        scene.start(Engine.ZOOKEEPER, "podTemplate: {spec: {terminationGracePeriodSeconds: 2}}");
    Writer writer = scene.writeTo(cluster);
    cluster.scale(4);
    cluster.signalOnceRunning(4, "STOP");
    String stuck = Kube.uid(cluster.pod(4));

    assertThat(cluster.awaitReady().replicas()).isEqualTo(4);
    assertThat(Kube.uid(cluster.pod(4))).isNotEqualTo(stuck);
    writer.verify();
  }
}
