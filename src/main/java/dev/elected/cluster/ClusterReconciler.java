package dev.elected.cluster;

import static java.util.Objects.requireNonNull;

import dev.elected.api.Auth;
import dev.elected.api.ClusterLabels;
import dev.elected.api.ElectedBackup;
import dev.elected.api.ElectedCluster;
import dev.elected.cluster.migration.Withdrawal;
import dev.elected.cluster.model.AuthClusters;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.observe.DataCheck;
import dev.elected.cluster.observe.MemberWatch;
import dev.elected.cluster.observe.ReplicationLag;
import dev.elected.connect.JsonApi;
import dev.elected.kube.ApiServer;
import dev.elected.kube.ClusterDomain;
import dev.elected.kube.KubernetesJsonApi;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.ObjectCache;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.ReconcileTrigger;
import dev.elected.kube.SecretWatches;
import dev.elected.support.Clocks;
import dev.elected.support.Repeating;
import dev.elected.support.Threads;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.ResourceCache;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkus.virtual.threads.VirtualThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;

/**
 * Runs a pass whenever anything about a cluster changes, while this replica leads. Deleting a
 * resource needs no operator, except before a migration's cut-over.
 *
 * <p>The SDK retries only a pass that could not read its resource. Any other ends in status and
 * sets its own back-off, which the SDK cannot do for one failed part. Its rate limiter is off,
 * since a resize is a burst of passes. Its dependent resources cannot be ordered by the ledger.
 */
@ControllerConfiguration(name = "clusters", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 5000)
public final class ClusterReconciler implements Reconciler<ElectedCluster> {

  private static final List<Class<? extends HasMetadata>> WATCHED =
      List.of(
          Pod.class,
          PersistentVolumeClaim.class,
          StatefulSet.class,
          Service.class,
          ConfigMap.class,
          Secret.class,
          PodDisruptionBudget.class,
          ElectedBackup.class);

  private final LeaderOnly leaderOnly;
  private final OperatorConfig config;
  private final ReplicationLag lags;
  private final AuthClusters authClusters;
  private final JsonApi api;
  private final String domain;
  private final Map<ResourceID, SecretWatches> namedSecrets = new ConcurrentHashMap<>();
  private final ReconcileTrigger<ElectedCluster> triggers = new ReconcileTrigger<>();
  private final Map<Class<?>, InformerEventSource<?, ElectedCluster>> informers =
      new ConcurrentHashMap<>();
  private final Map<ResourceID, ClusterContext> contexts = new ConcurrentHashMap<>();

  ClusterReconciler(
      LeaderOnly leaderOnly,
      OperatorConfig config,
      ReplicationLag lags,
      AuthClusters authClusters,
      KubernetesClient client,
      @VirtualThreads ExecutorService watchThreads) {
    this.authClusters = authClusters;
    this.api = new KubernetesJsonApi(client, watchThreads);
    this.domain = ClusterDomain.of(config);
    this.leaderOnly = leaderOnly;
    this.config = config;
    this.lags = lags;
  }

  @Override
  public List<EventSource<?, ElectedCluster>> prepareEventSources(
      EventSourceContext<ElectedCluster> context) {
    WATCHED.forEach(type -> informers.put(type, informer(type, context)));
    informers.put(NetworkPolicy.class, policyInformer(context));
    leaderOnly.onWin(triggers::triggerAll);
    triggers.onDeletion(context.getPrimaryCache(), this::release);
    // The SDK calls no reconciler for a resource that is being deleted.
    Repeating.start(
        "withdrawals", Duration.ofSeconds(1), () -> withdraw(context.getPrimaryCache()));
    List<EventSource<?, ElectedCluster>> sources = new ArrayList<>(informers.values());
    sources.add(triggers);
    return sources;
  }

  private static <T extends HasMetadata> InformerEventSource<T, ElectedCluster> informer(
      Class<T> type, EventSourceContext<ElectedCluster> context) {
    var configuration =
        InformerEventSourceConfiguration.from(type, ElectedCluster.class)
            .withNamespacesInheritedFromController()
            .withLabelSelector(ClusterLabels.CLUSTER)
            .withSecondaryToPrimaryMapper(
                object -> {
                  String cluster = object.getMetadata().getLabels().get(ClusterLabels.CLUSTER);
                  return cluster == null
                      ? Set.of()
                      : Set.of(new ResourceID(cluster, object.getMetadata().getNamespace()));
                });
    return new InformerEventSource<>(configuration.build(), context);
  }

  /** Anyone's policy may isolate the members of any cluster in its namespace. */
  private static InformerEventSource<NetworkPolicy, ElectedCluster> policyInformer(
      EventSourceContext<ElectedCluster> context) {
    var configuration =
        InformerEventSourceConfiguration.from(NetworkPolicy.class, ElectedCluster.class)
            .withNamespacesInheritedFromController()
            .withSecondaryToPrimaryMapper(
                policy -> {
                  String namespace = policy.getMetadata().getNamespace();
                  String cluster = policy.getMetadata().getLabels().get(ClusterLabels.CLUSTER);
                  return cluster != null
                      ? Set.of(new ResourceID(cluster, namespace))
                      : context
                          .getPrimaryCache()
                          .list(namespace)
                          .map(ResourceID::fromResource)
                          .collect(Collectors.toSet());
                });
    return new InformerEventSource<>(configuration.build(), context);
  }

  @Override
  public UpdateControl<ElectedCluster> reconcile(
      ElectedCluster cached, Context<ElectedCluster> context) {
    ResourceID id = ResourceID.fromResource(cached);
    triggers.register(id);
    List<ElectedBackup> backups = List.copyOf(context.getSecondaryResources(ElectedBackup.class));
    UpdateControl<ElectedCluster> control = UpdateControl.noUpdate();
    leaderOnly
        .run(
            ClusterNames.of(cached).owner(),
            kube ->
                kube.liveOwner(ElectedCluster.class).flatMap(live -> pass(id, kube, live, backups)))
        .flatMap(pause -> pause)
        .ifPresentOrElse(control::rescheduleAfter, () -> release(id));
    return control;
  }

  private void withdraw(ResourceCache<ElectedCluster> cache) {
    if (!triggers.isRunning()) {
      return;
    }
    for (ElectedCluster cached : cache.list(Withdrawal::isDue).toList()) {
      leaderOnly.run(
          ClusterNames.of(cached).owner(),
          kube ->
              kube.get(ElectedCluster.class, kube.owner().name())
                  .filter(
                      live ->
                          Withdrawal.isDue(live)
                              && live.getMetadata().getUid().equals(kube.owner().uid()))
                  .flatMap(live -> pass(ResourceID.fromResource(live), kube, live, List.of())));
    }
  }

  /** On the live resource: its ledger decides what may start, and a cache may be behind. */
  private Optional<Duration> pass(
      ResourceID id, ApiServer kube, ElectedCluster live, List<ElectedBackup> backups) {
    ClusterContext context = contextOf(id, kube);
    triggers.register(id); // Again, in case it was deleted since this began.
    // A deleted cluster is released from another thread, which waits for the pass to end.
    synchronized (context) {
      if (!context.equals(contexts.get(id))) {
        triggers.trigger(id); // It may have been made again.
        return Optional.empty();
      }
      lags.follow(kube.owner().namespace(), id.getName(), context.observer()::latestReports);
      followRootPassword(id, live);
      try {
        return Optional.of(new ClusterPass(context, config, live).run(backups));
      } catch (InterruptedException stopping) {
        Thread.currentThread().interrupt();
        return Optional.empty();
      }
    }
  }

  /** So that a change to it is rolled out at once. */
  private void followRootPassword(ResourceID id, ElectedCluster live) {
    SecretWatches watches =
        namedSecrets.computeIfAbsent(
            id, unused -> new SecretWatches(api, () -> triggers.trigger(id)));
    Optional.ofNullable(live.getSpec().auth())
        .map(Auth::rootPasswordSecretRef)
        .ifPresent(named -> watches.follow(live.getMetadata().getNamespace(), named.name()));
    watches.dropUnused();
  }

  private ClusterContext contextOf(ResourceID id, ApiServer kube) {
    ClusterContext held = contexts.get(id);
    if (held != null && !held.kube().equals(kube)) {
      release(id);
    }
    Runnable trigger = () -> triggers.trigger(id);
    return contexts.computeIfAbsent(
        id,
        unused ->
            ClusterContext.of(
                kube,
                Clocks.SYSTEM,
                cacheIn(kube.owner().namespace()),
                new MemberWatch(trigger, kube.leadership()::isValid),
                new DataCheck(Threads.dedicated("data-check"), Clocks.SYSTEM, trigger),
                domain,
                cluster -> authClusters.publish(id, cluster)));
  }

  private ObjectCache cacheIn(String namespace) {
    return new ObjectCache() {
      @Override
      public <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
        return Optional.ofNullable(informers.get(type))
            .flatMap(informer -> informer.get(new ResourceID(name, namespace)))
            .map(type::cast);
      }

      @Override
      public <T extends HasMetadata> List<T> list(Class<T> type) {
        return requireNonNull(informers.get(type)).list(namespace).map(type::cast).toList();
      }
    };
  }

  private void release(ResourceID id) {
    ClusterContext held = contexts.get(id);
    if (held == null) {
      return;
    }
    synchronized (held) {
      if (held.equals(contexts.get(id))) {
        authClusters.forget(id);
        Optional.ofNullable(namedSecrets.remove(id)).ifPresent(SecretWatches::close);
        held.observer().close();
        lags.forget(held.kube().owner().namespace(), id.getName());
        contexts.remove(id);
      }
    }
  }
}
