package dev.elected.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Event;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kudu's masters, stopped at the moments when Kudu itself would not start again. */
@Tag("soak")
@EndToEnd
class KuduRestartTest {
  @BeforeEach
  void requireKudu() {
    assumeTrue(Engine.every().contains(Engine.KUDU));
  }

  @Test
  void finishesAJoinWithoutTheOperatorThoughEveryMasterStopsHalfway(Scene scene) {
    Cluster masters = scene.start(Engine.KUDU, "");
    Writer writer = scene.writeTo(masters);
    int follower = masters.status().leaderId() == 3 ? 2 : 3;

    masters.scale(4);
    masters.awaitPod(4);
    masters.edit("paused: true");
    // A joiner waits for every master, so this holds it at a half-made catalog.
    masters.signalOnceRunning(follower, "STOP");
    masters.awaitReason("Progressing", "Paused");
    Wait.until("the joiner to make a UUID", () -> uuidOn(masters, 4).length() == 32);
    String uuid = uuidOn(masters, 4);
    String claim = Kube.uid(masters.claim(4).require());

    masters.signalOnceRunning(4, "KILL");
    masters.signalOnceRunning(follower, "KILL");
    Pods.delete(masters.pods());

    masters.keysOn(4);
    writer.verify();
    masters.edit("paused: false");
    assertThat(masters.awaitReady().at("/members/3/engineID").asText()).isEqualTo(uuid);
    assertThat(Kube.uid(masters.claim(4).require())).isEqualTo(claim);
  }

  @Test
  void handsOverWhenTheLeadersPodIsEvicted(Scene scene) {
    Cluster masters = scene.start(Engine.KUDU, "");
    Status before = masters.awaitReady();
    var leader = masters.pod(before.leaderId());

    Wait.until("the budget to allow it", () -> Kube.API.pods().resource(leader).evict());
    Pods.awaitGone(leader);

    assertThat(masters.awaitLeaderAfter(before.term()).leaderId()).isNotEqualTo(before.leaderId());
    assertThat(masters.events()).extracting(Event::getReason).contains("MovingLeadership");
  }

  private static String uuidOn(Cluster masters, int id) {
    String read = "kudu pbc dump /data/kudu-wal/instance | sed -n 's/^uuid: \"\\(.*\\)\"/\\1/p'";
    return masters.shell(id, read).output();
  }
}
