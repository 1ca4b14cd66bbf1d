package dev.elected.cluster.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.cluster.ElectedCluster;
import dev.elected.engine.ServerConfigs;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the operator finds where no admission policy is installed. */
class BareFieldsTest {
  private static final String APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  @Test
  void findsANullThatAClientSideApplyDropped() {
    var applied =
        Map.of(
            APPLIED,
            "{\"spec\":{\"tls\":null,\"networkPolicy\":{\"clients\":null},\"config\":{\"auth\":null}}}");

    assertThat(BareFields.in(Specs.resource("", applied)))
        .containsExactly("networkPolicy.clients", "tls");
    assertThat(BareFields.in(Specs.resource("tls: {}, networkPolicy: {clients: []}", applied)))
        .isEmpty();
  }

  @Test
  void findsANullThatTheApiServerKept() {
    ElectedCluster resource = Specs.resource("", Map.of());
    assertThat(BareFields.in(resource)).isEmpty();

    resource
        .getMetadata()
        .setManagedFields(
            List.of(
                CanonicalJson.MAPPER.convertValue(
                    ServerConfigs.yaml(
                        "{fieldsV1: {'f:spec': {'f:engine': {}, 'f:restoreFrom': {}}}}"),
                    ManagedFieldsEntry.class)));

    assertThat(BareFields.in(resource)).containsExactly("restoreFrom");
  }
}
