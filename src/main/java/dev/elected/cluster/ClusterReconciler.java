package dev.elected.cluster;

import dev.elected.kube.ApiServer;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.ObjectCache;
import dev.elected.kube.OperatorConfig;
import dev.elected.support.Threads;
import static java.util.Objects.requireNonNull;

import dev.elected.api.ClusterLabels;
import dev.elected.api.Conditions;
import dev.elected.api.ElectedBackup;
import dev.elected.api.ElectedCluster;
import dev.elected.connect.Prompts;
import dev.elected.election.Campaign;
import dev.elected.election.Leadership;
import dev.elected.election.LostLeadershipException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;

/**
 * Runs a pass whenever anything about a cluster changes, while this replica leads. It sets no
 * finalizer, so deleting a resource needs no operator.
 *
 * <p>The SDK retries only a pass that could not read its resource. Any other ends in status and sets
 * its own back-off, which the SDK cannot do for one failed part. Its rate limiter is off, since a
 * resize is a burst of passes. Its dependent resources cannot be ordered by the ledger.
 */
@ControllerConfiguration(
    name = "clusters",
    generationAwareEventProcessing = false,
    triggerReconcilerOnAllEvents = true)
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
          NetworkPolicy.class,
          ElectedBackup.class);

  private final LeaderOnly leaderOnly;
 private final OperatorConfig config;
  private final Lags lags;
  private final Prompts<ElectedCluster> prompts = new Prompts<>();
  private final Map<Class<?>, InformerEventSource<?, ElectedCluster>> informers =
      new ConcurrentHashMap<>();
  private final Map<ResourceID, Custody> custodies = new ConcurrentHashMap<>();

  ClusterReconciler(
      LeaderOnly leaderOnly, OperatorConfig config, Lags lags) { this.leaderOnly = leaderOnly; this.config = config;
    this.lags = lags;
  }

  @Override
  public List<EventSource<?, ElectedCluster>> prepareEventSources(
      EventSourceContext<ElectedCluster> context) {
    WATCHED.forEach(type -> informers.put(type, informer(type, context)));
    leaderOnly.onWin(prompts::promptAll);
    List<EventSource<?, ElectedCluster>> sources = new ArrayList<>(informers.values());
    sources.add(prompts);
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

  @Override
  public UpdateControl<ElectedCluster> reconcile(
      ElectedCluster cached, Context<ElectedCluster> context) {
    ResourceID id = ResourceID.fromResource(cached);
    if (context.isPrimaryResourceDeleted()) {
      prompts.forget(id::equals);
      release(id);
      return UpdateControl.noUpdate();
    }
    prompts.meet(id);
    List<ElectedBackup> backups = List.copyOf(context.getSecondaryResources(ElectedBackup.class));
    UpdateControl<ElectedCluster> control = UpdateControl.noUpdate();
    leaderOnly
        .run(Names.of(cached).owner(), kube -> kube.liveOwner(ElectedCluster.class).flatMap(live -> pass(id, kube, live, backups)))
        .flatMap(pause -> pause)
        .ifPresentOrElse(control::rescheduleAfter, () -> release(id));
    return control;
  }

  /** On the live resource: its ledger decides what may start, and a cache may be behind. */
  private Optional<Duration> pass(ResourceID id, ApiServer kube, ElectedCluster live, List<ElectedBackup> backups) {
    Custody custody = custodyOf(id, kube);
    lags.follow(kube.owner().namespace(), id.getName(), custody.observer()::latestReports);
    try {
      return Optional.of(new ClusterPass(custody, config, live).run(backups));
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  private Custody custodyOf(ResourceID id, ApiServer kube) {
    Custody held = custodies.get(id);
    if (held != null && !held.kube().equals(kube)) {
      release(id);
    }
    Runnable prompt = () -> prompts.prompt(id);
    return custodies.computeIfAbsent(id, unused -> Custody.of(kube, Time.SYSTEM, cacheIn(kube.owner().namespace()),
                new MemberWatch(prompt, kube.leadership()::stands), new DataCheck(Threads.dedicated("data-check"), Time.SYSTEM, prompt)));
  }

  private ObjectCache cacheIn(String namespace) {
    return new ObjectCache() {
      @Override
      public <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
        return requireNonNull(informers.get(type))
            .get(new ResourceID(name, namespace))
            .map(type::cast);
      }
    };
  }

  private void release(ResourceID id) {
    Custody held = custodies.remove(id);
    if (held != null) {
      held.observer().close();
      lags.forget(held.kube().owner().namespace(), id.getName());
    }
  }
}
