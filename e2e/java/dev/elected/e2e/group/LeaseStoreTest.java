package dev.elected.e2e.group;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.candidacy.Group;
import dev.elected.connect.JsonApi;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import dev.elected.election.Register;
import dev.elected.election.Store;
import dev.elected.election.StoreContract;
import dev.elected.election.Stored;
import dev.elected.election.lease.LeaseRegister;
import dev.elected.election.lease.LeaseStore;
import dev.elected.group.leader.SharedLeaseWatcher;
import dev.elected.kube.KubernetesJsonApi;
import dev.elected.support.Json;
import dev.elected.support.Repeating;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@EndToEnd
class LeaseStoreTest extends StoreContract {
  private static String namespace;
  private static ObjectNode owned;

  @BeforeAll
  static void share(Scene scene) {
    namespace = scene.namespace();
    String uid = Kube.API.namespaces().withName(namespace).get().getMetadata().getUid();
    owned = Json.object();
    owned.putObject("labels").put(Group.LABEL, "any");
    ObjectNode owner = owned.putArray("ownerReferences").addObject();
    owner.put("apiVersion", "v1").put("kind", "Namespace").put("name", namespace).put("uid", uid);
  }

  @Override
  protected Store open(String name) {
    return new LeaseStore(
        KubernetesJsonApi.forBackground(Kube.API), namespace, name, Json.object());
  }

  @Override
  protected Optional<Boolean> commitsUnder(Stored.Lock lock) {
    return Optional.empty();
  }

  @Override
  protected Register openRenewals(String name) {
    JsonApi api = KubernetesJsonApi.forBackground(Kube.API);
    return new LeaseRegister(api, new SharedLeaseWatcher(api), namespace, name + "-renewal", owned);
  }

  @Test
  void aRenewalPutsBackTheLabelByWhichItsLeaseIsWatched() {
    Register renewals = openRenewals("stripped");
    assertThat(renewals.replace("", "1")).isPresent();
    var lease = Kube.API.leases().inNamespace(namespace).withName("stripped-renewal");
    lease.edit(
        found -> found.edit().editMetadata().withLabels(Map.of("team", "a")).endMetadata().build());

    List<String> heard = new CopyOnWriteArrayList<>();
    try (Repeating unused = openRenewals("stripped").watch(value -> heard.add(value.text()))) {
      assertThat(renewals.replace(renewals.read().version(), "2")).isPresent();

      assertThat(lease.get().getMetadata().getLabels()).containsOnlyKeys("team", Group.LABEL);
      Wait.until("the watch to tell of it", () -> heard.contains("2"));
    }
  }
}
