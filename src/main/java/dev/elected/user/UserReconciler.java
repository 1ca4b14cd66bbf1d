package dev.elected.user;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.api.user.ElectedUser;
import dev.elected.api.user.UserStatus;
import dev.elected.cluster.model.AuthClusters;
import dev.elected.connect.JsonApi;
import dev.elected.kube.ClusterScope;
import dev.elected.kube.KubernetesJsonApi;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.Owner;
import dev.elected.kube.ResourceId;
import dev.elected.kube.cache.Informer;
import dev.elected.kube.cache.Informers;
import dev.elected.kube.queue.Dispatcher;
import dev.elected.kube.queue.Reconciler;
import dev.elected.kube.queue.WorkQueue;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Keeps a {@link LoginSync} for each cluster that has {@code spec.auth}, and prompts it when one of
 * its users changes. Itself, it only tells the other users what is wrong with their cluster.
 */
@Singleton
public final class UserReconciler implements Reconciler, UserCache {
  private final LeaderOnly leaderOnly;
  private final OperatorConfig config;
  private final AuthClusters clusters;
  private final JsonApi api;
  private final ClusterScope scope;

  /** A new term asks about every user at once, and most share their cluster. */
  private final LoadingCache<ResourceId, Optional<ElectedCluster>> justRead;

  private final Map<ResourceId, LoginSync> syncs = new ConcurrentHashMap<>();
  private final Informer<ElectedUser> users;
  private final Informer<Secret> secrets;

  private final NamespaceLabels namespaces;
  private final WorkQueue queue;
  private final WorkQueue logins;

  UserReconciler(
      LeaderOnly leaderOnly,
      AuthClusters clusters,
      OperatorConfig config,
      KubernetesClient client,
      Informers informers,
      Dispatcher dispatcher) {
    this.leaderOnly = leaderOnly;
    this.config = config;
    this.clusters = clusters;
    this.api = KubernetesJsonApi.forBackground(client);
    this.scope = new ClusterScope(client, config);
    this.justRead =
        CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(1))
            .build(
                CacheLoader.from(
                    id ->
                        Optional.ofNullable(
                            client
                                .resources(ElectedCluster.class)
                                .inNamespace(id.namespace())
                                .withName(id.name())
                                .get())));
    users = informers.of(ElectedUser.class, "");
    secrets = informers.of(Secret.class, ElectedUser.LABEL);

    namespaces =
        new NamespaceLabels(
            api, config.namespaces().isEmpty(), () -> syncs.values().forEach(LoginSync::prompt));
    queue = dispatcher.queue("users", Duration.ofSeconds(15), this);
    logins =
        dispatcher.queue(
            "logins",
            LoginSync.RETRY,
            id -> Optional.ofNullable(syncs.get(id)).map(LoginSync::pass));
    users.handle(
        (before, after) ->
            Stream.of(before, after).filter(Objects::nonNull).forEach(this::changed));
    secrets.onChange(ElectedUser.LABEL, id -> users.get(id).ifPresent(this::changed));
    clusters.onChange(this::clusterChanged);
    leaderOnly.onTermChange(() -> queue.addAll(users.list()));
  }

  static Owner ownerOf(ElectedUser user) {
    return Owner.byLabels(
        user,
        Map.of(
            ElectedUser.LABEL,
            user.getMetadata().getName(),
            ClusterLabels.MANAGED_BY,
            ClusterLabels.OPERATOR));
  }

  private void changed(ElectedUser user) {
    Optional.ofNullable(syncs.get(UserRules.clusterOf(user))).ifPresent(LoginSync::prompt);
    queue.add(ResourceId.of(user));
  }

  private synchronized void clusterChanged(ResourceId id) {
    justRead.invalidate(id);
    if (clusters.get(id).isPresent()) {
      syncs
          .computeIfAbsent(
              id,
              unused ->
                  new LoginSync(
                      () -> clusters.get(id),
                      leaderOnly,
                      this,
                      namespaces,
                      api,
                      () -> logins.add(id)))
          .prompt();
    } else {
      Optional.ofNullable(syncs.remove(id)).ifPresent(LoginSync::close);
      queue.addAll(usersOf(id));
    }
  }

  @Override
  public Optional<Duration> reconcile(ResourceId id) {
    return users
        .get(id)
        .filter(
            user -> !user.isMarkedForDeletion() && !syncs.containsKey(UserRules.clusterOf(user)))
        .flatMap(
            user ->
                leaderOnly.run(
                    ownerOf(user),
                    kube ->
                        new AbsentCluster(kube, user, scope)
                            .explain(this::watches, justRead::getUnchecked)));
  }

  @Override
  public List<ElectedUser> usersOf(ResourceId cluster) {
    return users.list(
        user -> !user.isMarkedForDeletion() && UserRules.clusterOf(user).equals(cluster));
  }

  @Override
  public boolean watches(String namespace) {
    return config.namespaces().map(names -> names.contains(namespace)).orElse(true);
  }

  @Override
  public Optional<Secret> secretOf(ElectedUser user) {
    String name = UserStatus.secretOf(user.getMetadata().getName());
    return secrets
        .get(new ResourceId(user.getMetadata().getNamespace(), name))
        .filter(ownerOf(user)::owns);
  }
}
