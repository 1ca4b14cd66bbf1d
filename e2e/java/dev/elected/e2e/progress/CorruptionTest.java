package dev.elected.e2e.progress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Disks;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.EtcdApi;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Store;
import dev.elected.e2e.support.Wait;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An etcd member whose data differs from the others'. */
@EndToEnd
class CorruptionTest {

  @Test
  void rebuildsTheMemberThatDiffersWhicheverTheAlarmNames(Scene scene) throws IOException {
    Cluster cluster = scene.start(Engine.ETCD, "");
    int leader = cluster.status().leaderId();
    int damaged = leader % 3 + 1;
    writeCanary(cluster);
    Map<String, String> claims = cluster.claims();
    String doomed = claims.remove("data-" + cluster.podName(damaged));
    var api = new EtcdApi(cluster.pod(leader));

    cluster.edit("paused: true");
    cluster.awaitReason("Progressing", "Paused");

    Disks.corrupt(cluster, damaged, "canary-right", "canary-wrong");

    assertThat(cluster.awaitReason("Degraded", "DataCorrupt"))
        .contains("[" + cluster.podName(damaged) + "]");
    Wait.until(
        "it to leave its Service",
        () -> Kube.podsBehind(scene.namespace(), cluster.podName(damaged)).isEmpty());
    assertThat(
            api.call(
                    "maintenance/alarm",
                    "{action: ACTIVATE, alarm: CORRUPT, memberID: '" + api.id() + "'}")
                .has("alarms"))
        .isTrue();
    cluster.edit("paused: null");
    Wait.until("the damaged disk to go", () -> !cluster.claims().containsValue(doomed));
    cluster.awaitRecovery();
    assertThat(cluster.keysOn(damaged)).containsExactly("canary-right");
    assertThat(cluster.claims()).containsAllEntriesOf(claims);
    cluster.awaitEvents("Warning", "DataCorrupt");

    assertThat(api.call("maintenance/alarm", "{}").has("alarms")).isFalse();
  }

  @Test
  @Tag("soak")
  void deletesNothingWithoutAMajorityThatAgrees(Scene scene) throws IOException {
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 2");
    writeCanary(cluster);
    Map<String, String> claims = cluster.claims();

    // An idle cluster is compacted up to its last write, where members keep an older hash.
    assertThat(
            new EtcdApi(cluster.pod(1))
                .call("kv/compaction", "{revision: 2, physical: true}")
                .has("header"))
        .isTrue();

    Disks.corrupt(cluster, 1, "canary-right", "canary-wrong");

    assertThat(cluster.awaitReason("Degraded", "DataDiffers"))
        .contains(cluster.podName(1), cluster.podName(2));
    cluster.scale(1);
    cluster.awaitReason("Progressing", "DataDiffers");
    assertThat(cluster.claims()).isEqualTo(claims);

    cluster.scale(2);
    cluster.askToReplace(1).accepted();
    cluster.awaitReady();
    assertThat(cluster.keysOn(1)).containsExactly("canary-right");
  }

  private static void writeCanary(Cluster cluster) {
    try (Store store = cluster.engine().connect(cluster.pod(1))) {
      store.write("canary-right");
    }
  }
}
