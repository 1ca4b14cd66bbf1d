package dev.elected.user;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.cluster.Auth;
import dev.elected.api.user.ElectedUser;
import dev.elected.api.user.UserSpec;
import dev.elected.cluster.model.AuthCluster;
import dev.elected.cluster.model.Binding;
import dev.elected.cluster.model.ClientAddresses;
import dev.elected.cluster.model.Specs;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.MemberClient;
import dev.elected.engine.RootLogin;
import dev.elected.engine.ServerConfigs;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The ZooKeeper cluster shop/db, and its users from YAML. */
final class UserSpecs {
  private UserSpecs() {}

  static ElectedUser user(String namespace, String name, String fields) {
    var spec =
        (ObjectNode)
            ServerConfigs.yaml(
                "{clusterRef: {name: db, namespace: shop}, login: Password, access: ReadWrite}");
    spec.setAll((ObjectNode) ServerConfigs.yaml("{" + fields + "}"));
    var user = new ElectedUser();
    user.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(namespace)
            .withName(name)
            .withUid(name + "-uid")
            .withGeneration(1L)
            .build());
    user.setSpec(CanonicalJson.MAPPER.convertValue(spec, UserSpec.class));
    return user;
  }

  static AuthCluster cluster(Optional<MemberClient> leader) {
    var addresses =
        new ClientAddresses(
            "zookeeper", new ClusterAddresses("shop", "db", ""), "", List.of(), false);
    return new AuthCluster(
        Specs.NAMES.owner(),
        "",
        new Auth(null, null, null),
        true,
        new Binding(addresses, Map.of()),
        new RootLogin(List.of("root's"), "key"),
        leader,
        Optional.empty(),
        () -> {});
  }
}
