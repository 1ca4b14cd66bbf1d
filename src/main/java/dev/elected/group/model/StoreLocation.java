package dev.elected.group.model;

import dev.elected.api.Reason;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.api.group.ElectedGroupSpec.StoreChoice;
import dev.elected.api.group.ElectedGroupStatus.StoreAddress;
import dev.elected.candidacy.Group;
import dev.elected.connect.ConnectionSecret;
import dev.elected.engine.all.Engines;
import dev.elected.kube.KubeReader;
import dev.elected.kube.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a group's record lives.
 *
 * @param address absent for a Lease, and for a cluster that has never been found
 */
public record StoreLocation(
    @Nullable StoreAddress address, @Nullable Problem trouble, boolean hasUsers) {

  private StoreLocation(@Nullable StoreAddress address, @Nullable Problem trouble) {
    this(address, trouble, false);
  }

  public static StoreLocation of(KubeReader kube, Group group) {
    StoreChoice choice = group.spec().store();
    if (choice == null) {
      return new StoreLocation(null, null);
    }
    String name = choice.clusterRef().name();

    StoreAddress known = group.status().store();
    Optional<ClusterSpec> cluster =
        kube.get(ElectedCluster.class, name).map(ElectedCluster::getSpec);
    if (cluster.isEmpty()) {
      String message =
          "spec.store names the ElectedCluster %s, which is not in this namespace. Create it.";
      return new StoreLocation(
          known, Problem.stalled(Reason.STORE_NOT_FOUND, message.formatted(name)));
    }
    String engine = cluster.get().engine().toLowerCase(Locale.ROOT);
    if (Engines.storeProvider(engine).isEmpty()) {
      String message = "The ElectedCluster %s runs %s. A store is ZooKeeper or etcd.";
      return new StoreLocation(
          known, Problem.stalled(Reason.STORE_UNSUPPORTED, message.formatted(name, engine)));
    }
    Map<String, String> connection =
        kube.get(Secret.class, name + "-connection").map(Secrets::text).orElse(Map.of());
    String endpoints = connection.getOrDefault("endpoints", "");
    if (endpoints.isEmpty()) {
      return new StoreLocation(known, Problem.storeUnavailable(name + " has no endpoints yet."));
    }

    return new StoreLocation(
        new StoreAddress(engine, endpoints), null, connection.containsKey(ConnectionSecret.AUTH));
  }

  public boolean usable() {
    return address != null || trouble == null;
  }
}
