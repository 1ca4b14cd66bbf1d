package dev.elected.candidacy;

import dev.elected.api.ElectedGroupStatus.StoreAddress;
import dev.elected.connect.JsonApi;
import dev.elected.election.Store;
import dev.elected.election.lease.LeaseStore;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens groups' stores. Groups on one cluster share its address and any session. */
public final class Stores {

  private final JsonApi kubernetes;
  private final Map<String, StoreCluster> clusters = new HashMap<>();

  public Stores(JsonApi kubernetes) {
    this.kubernetes = kubernetes;
  }

  /** The group's Lease, or with an address its place in that cluster. */
  public synchronized Store open(Group group, @Nullable StoreAddress address) {
    if (address == null) {
      return new LeaseStore(
          kubernetes, group.namespace(), group.leaseName(), group.ownedMetadata());
    }
    String secret = group.storeSecret().orElseThrow();
    StoreCluster cluster =
        clusters.computeIfAbsent(
            group.namespace() + "/" + secret,
            unused -> new StoreCluster(kubernetes, group.namespace(), secret));
    cluster.groups.add(group.uid());
    return cluster.client(address.engine()).open(group.storePath());
  }

  public synchronized void release(Group group) {
    for (StoreCluster cluster : clusters.values()) {
      if (cluster.groups.remove(group.uid()) && cluster.groups.isEmpty()) {
        cluster.close();
      }
    }
    clusters.values().removeIf(cluster -> cluster.groups.isEmpty());
  }
}
