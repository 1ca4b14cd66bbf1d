package dev.elected.cluster.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.engine.ServerConfigs;
import dev.elected.engine.all.Engines;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Specs and subjects, from YAML as a user would write it. */
public final class Specs {
  public static final ClusterNames NAMES = ClusterNames.of(resource("", Map.of()));

  private Specs() {}

  public static ClusterSpec spec(String fields) {
    ObjectNode spec =
        (ObjectNode)
            ServerConfigs.yaml(
                "{engine: etcd, version: 3.5.16, replicas: 3, storage: {size: 8Gi, whenDeleted: Retain}}");
    spec.setAll((ObjectNode) ServerConfigs.yaml("{" + fields + "}"));
    return CanonicalJson.MAPPER.convertValue(spec, ClusterSpec.class);
  }

  public static Revision revision(String fields) {
    ClusterSpec spec = spec(fields);
    return Revision.of(spec, Engines.named(spec.engine()), "", "", "");
  }

  static ElectedCluster resource(String fields, Map<String, String> annotations) {
    ElectedCluster resource = new ElectedCluster();
    resource.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace("shop")
            .withName("db")
            .withUid("resource-uid")
            .withAnnotations(annotations)
            .withGeneration(1L)
            .build());
    resource.setSpec(spec(fields));
    return resource;
  }

  public static ClusterSnapshot snapshot(String fields, Map<String, String> annotations) {
    ElectedCluster resource = resource(fields, annotations);
    return new ClusterSnapshot(
        resource,
        NAMES,
        Engines.named(resource.getSpec().engine()),
        new Inventory(Map.of(), Map.of()),
        List.of(),
        Instant.now());
  }
}
