package dev.elected.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.Specs;
import dev.elected.engine.ServerConfigs;
import dev.elected.kube.Kube;
import dev.elected.quorum.member.MemberId;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FullDisksTest {
  private static final String FULL =
      "state: {terminated: {exitCode: 1, message: 'write: no space left on device'}}";

  private final FullDisks fullDisks = new FullDisks();

  private boolean restarts(String server, String claim) {
    Pod pod =
        read(
            "{metadata: {uid: u, creationTimestamp: '2026-01-01T00:00:00Z'}, status: {containerStatuses: [{name: etcd, "
                + server
                + "}]}}",
            Pod.class);
    var id = new MemberId(1);
    var inventory =
        new Inventory(
            Map.of(id, pod),
            Map.of(id, List.of(read("{status: {" + claim + "}}", PersistentVolumeClaim.class))));
    ClusterSnapshot blank = Specs.snapshot("", Map.of());
    List<Object> deleted = new ArrayList<>();
    fullDisks.restartIfGrown(
        new ClusterSnapshot(
            blank.resource(), blank.names(), blank.engine(), inventory, List.of(), blank.now()),
        (Kube)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Kube.class},
                (proxy, method, arguments) -> deleted.add(arguments[0])));
    return !deleted.isEmpty();
  }

  private static <T> T read(String yaml, Class<T> type) {
    return CanonicalJson.MAPPER.convertValue(ServerConfigs.yaml(yaml), type);
  }

  @Test
  void restartsAMemberOnAFullDiskOnlyOnceItsClaimHasGrownAndWhileItIsDown() {
    assertThat(restarts(FULL, "capacity: {storage: 1Gi}")).isFalse();
    assertThat(
            restarts(
                FULL.replace("state", "state: {running: {}}, lastState"),
                "capacity: {storage: 2Gi}"))
        .isFalse();
    assertThat(restarts(FULL, "capacity: {storage: 2Gi}")).isTrue();
  }

  @Test
  void restartsItForADriverThatWaitsForANewPodButNotForAnotherCrash() {
    String waiting =
        "conditions: [{type: FileSystemResizePending, lastTransitionTime: '2026-01-02T00:00:00Z'}]";

    assertThat(restarts(FULL.replace("no space left", "input/output error"), waiting)).isFalse();
    assertThat(restarts(FULL, waiting.replace("2026", "2025"))).isFalse();
    assertThat(restarts(FULL, waiting)).isTrue();
  }
}
