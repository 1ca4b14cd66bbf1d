package dev.elected.candidacy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.group.ElectedGroupStatus.StoreAddress;
import dev.elected.api.user.UserStatus;
import dev.elected.connect.JsonApi;
import dev.elected.election.SplitStore;
import dev.elected.election.Store;
import dev.elected.election.StoreProvider;
import dev.elected.election.lease.LeaseRegister;
import dev.elected.election.lease.LeaseStore;
import dev.elected.election.lease.LeaseWatcher;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens groups' stores. Groups on one cluster share its address and any session. */
public final class Stores {

  private final JsonApi kubernetes;
  private final JsonApi background;
  private final LeaseWatcher leases;
  private final Function<Group, String> user;
  private final Function<Group, String> scope;
  private final Consumer<String> usersChanged;
  private final Map<String, StoreCluster> clusters = new HashMap<>();

  private Stores(
      JsonApi kubernetes,
      JsonApi background,
      LeaseWatcher leases,
      Function<Group, String> user,
      Function<Group, String> scope,
      Consumer<String> usersChanged) {
    this.background = background;
    this.leases = leases;
    this.usersChanged = usersChanged;
    this.kubernetes = kubernetes;
    this.user = user;
    this.scope = scope;
  }

  /**
   * It logs in as root, so that all groups can share one session.
   *
   * @param background for what is followed between passes
   * @param usersChanged takes the NAMESPACE/NAME of a store that may have gained or lost its users
   */
  public static Stores ofOperator(
      JsonApi kubernetes, JsonApi background, LeaseWatcher leases, Consumer<String> usersChanged) {
    return new Stores(
        kubernetes,
        background,
        leases,
        group -> requireNonNull(group.spec().store()).clusterRef().name() + "-root",
        Group::namespacePath,
        usersChanged);
  }

  /** It logs in as its group. */
  public static Stores ofAgent(JsonApi kubernetes) {
    return new Stores(
        kubernetes,
        kubernetes,
        LeaseWatcher.direct(kubernetes),
        Group::userName,
        Group::loginPath,
        store -> {});
  }

  /** The group's Lease, or with an address its place in that cluster. */
  public synchronized Store open(Group group, @Nullable StoreAddress address) {
    String namespace = group.namespace();
    if (address == null) {
      ObjectNode owned = group.ownedMetadata();
      JsonApi api = group.hasAgents() ? background : kubernetes;
      Function<String, LeaseRegister> named =
          name -> new LeaseRegister(api, leases, namespace, name, owned);
      Store lease = new LeaseStore(named.apply(group.leaseName()));
      return group.hasAgents() ? new SplitStore(lease, named.apply(group.renewalName())) : lease;
    }
    String secret = group.storeSecret().orElseThrow();
    String name = namespace + "/" + requireNonNull(group.spec().store()).clusterRef().name();
    StoreCluster cluster =
        clusters.computeIfAbsent(
            name,
            unused ->
                new StoreCluster(
                    background,
                    namespace,
                    secret,
                    UserStatus.secretOf(user.apply(group)),
                    () -> usersChanged.accept(name)));
    cluster.groups.add(group.uid());
    StoreProvider.StoreClient client = cluster.client(address.engine(), scope.apply(group));
    Store store = client.open(group.storePath());
    return group.hasAgents() ? new SplitStore(store, client.renewals(group.storePath())) : store;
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
