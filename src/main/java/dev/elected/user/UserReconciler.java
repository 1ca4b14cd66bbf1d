package dev.elected.user;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.elected.api.ClusterLabels;
import dev.elected.api.ElectedCluster;
import dev.elected.api.ElectedUser;
import dev.elected.api.UserStatus;
import dev.elected.cluster.model.AuthClusters;
import dev.elected.connect.JsonApi;
import dev.elected.kube.ClusterScope;
import dev.elected.kube.KubernetesJsonApi;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.Owner;
import dev.elected.kube.ReconcileTrigger;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkus.virtual.threads.VirtualThreads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link LoginSync} for each cluster that has {@code spec.auth}, and prompts it when one of
 * its users changes. Itself, it only tells the other users what is wrong with their cluster.
 */
// Metrics follow each change of status.
@ControllerConfiguration(name = "users", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 15_000)
public final class UserReconciler implements Reconciler<ElectedUser>, UserCache {
  private static final String BY_CLUSTER = "cluster";

  private final LeaderOnly leaderOnly;
  private final AuthClusters clusters;
  private final JsonApi api;
  private final ClusterScope scope;

  /** A new term asks about every user at once, and most share their cluster. */
  private final LoadingCache<ResourceID, Optional<ElectedCluster>> justRead;

  private final ReconcileTrigger<ElectedUser> triggers = new ReconcileTrigger<>();
  private final Map<ResourceID, LoginSync> syncs = new ConcurrentHashMap<>();
  private final Map<ResourceID, ResourceID> lastClusters = new ConcurrentHashMap<>();
  private @Nullable EventSourceContext<ElectedUser> sources;
  private @Nullable InformerEventSource<Secret, ElectedUser> secrets;

  UserReconciler(
      LeaderOnly leaderOnly,
      AuthClusters clusters,
      OperatorConfig config,
      KubernetesClient client,
      @VirtualThreads ExecutorService watchThreads) {
    this.leaderOnly = leaderOnly;
    this.clusters = clusters;
    this.api = new KubernetesJsonApi(client, watchThreads);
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
                                .inNamespace(id.getNamespace().orElseThrow())
                                .withName(id.getName())
                                .get())));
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

  @Override
  public List<EventSource<?, ElectedUser>> prepareEventSources(
      EventSourceContext<ElectedUser> context) {
    sources = context;
    context
        .getPrimaryCache()
        .addIndexer(BY_CLUSTER, user -> List.of(UserRules.clusterOf(user).toString()));
    var configuration =
        InformerEventSourceConfiguration.from(Secret.class, ElectedUser.class)
            .withNamespacesInheritedFromController()
            .withLabelSelector(ElectedUser.LABEL)
            .withSecondaryToPrimaryMapper(
                secret ->
                    Set.of(
                        new ResourceID(
                            secret.getMetadata().getLabels().getOrDefault(ElectedUser.LABEL, ""),
                            secret.getMetadata().getNamespace())));
    secrets = new InformerEventSource<>(configuration.build(), context);

    var namespaces =
        new NamespaceLabels(
            api, informers().watchAllNamespaces(), () -> syncs.values().forEach(LoginSync::prompt));
    clusters.onChange(id -> clusterChanged(id, namespaces));
    leaderOnly.onWin(triggers::triggerAll);
    triggers.onDeletion(context.getPrimaryCache(), user -> prompt(lastClusters.remove(user)));
    return List.of(secrets, triggers);
  }

  private synchronized void clusterChanged(ResourceID id, NamespaceLabels namespaces) {
    justRead.invalidate(id);
    if (clusters.get(id).isPresent()) {
      syncs
          .computeIfAbsent(
              id,
              unused -> new LoginSync(() -> clusters.get(id), leaderOnly, this, namespaces, api))
          .prompt();
    } else {
      Optional.ofNullable(syncs.remove(id)).ifPresent(LoginSync::close);
      lastClusters.forEach(
          (user, cluster) -> {
            if (cluster.equals(id)) {
              triggers.trigger(user);
            }
          });
    }
  }

  @Override
  public UpdateControl<ElectedUser> reconcile(ElectedUser user, Context<ElectedUser> context) {
    ResourceID id = ResourceID.fromResource(user);
    ResourceID cluster = UserRules.clusterOf(user);
    prompt(lastClusters.put(id, cluster));
    prompt(cluster);
    triggers.register(id);
    UpdateControl<ElectedUser> control = UpdateControl.noUpdate();
    if (!syncs.containsKey(cluster)) {
      leaderOnly
          .run(
              ownerOf(user),
              kube ->
                  new AbsentCluster(kube, user, scope)
                      .explain(this::watches, justRead::getUnchecked))
          .ifPresent(control::rescheduleAfter);
    }
    return control;
  }

  private void prompt(@Nullable ResourceID cluster) {
    Optional.ofNullable(cluster).map(syncs::get).ifPresent(LoginSync::prompt);
  }

  private InformerConfiguration<?> informers() {
    return requireNonNull(sources).getControllerConfiguration().getInformerConfig();
  }

  @Override
  public List<ElectedUser> usersOf(ResourceID cluster) {
    return requireNonNull(sources)
        .getPrimaryCache()
        .byIndex(BY_CLUSTER, cluster.toString())
        .stream()
        .filter(user -> !user.isMarkedForDeletion())
        .toList();
  }

  @Override
  public boolean watches(String namespace) {
    return informers().watchAllNamespaces() || informers().getNamespaces().contains(namespace);
  }

  @Override
  public Optional<Secret> secretOf(ElectedUser user) {
    String name = UserStatus.secretOf(user.getMetadata().getName());
    return requireNonNull(secrets)
        .get(new ResourceID(name, user.getMetadata().getNamespace()))
        .filter(ownerOf(user)::owns);
  }
}
