package dev.elected.cluster;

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
 */
@ControllerConfiguration(
    name = "clusters",
    generationAwareEventProcessing = false,
    triggerReconcilerOnAllEvents = true)
public final class ClusterReconciler implements Reconciler<ElectedCluster> {
  private static final Logger LOG = Logger.getLogger(ClusterReconciler.class);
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

  private final Campaign campaign;
  private final Installation installation;
  private final Lags lags;
  private final Prompts<ElectedCluster> prompts = new Prompts<>();
  private final Map<Class<?>, InformerEventSource<?, ElectedCluster>> informers =
      new ConcurrentHashMap<>();
  private final Map<ResourceID, Custody> custodies = new ConcurrentHashMap<>();

  ClusterReconciler(
      Campaign campaign,
      @ConfigProperty(name = "elected.registry") Optional<String> registry,
      @ConfigProperty(name = "pod.namespace") String namespace,
      @ConfigProperty(name = "elected.image") String image,
      Lags lags) {
    this.campaign = campaign;
    this.installation = new Installation(registry.orElse(""), namespace, image);
    this.lags = lags;
  }

  @Override
  public List<EventSource<?, ElectedCluster>> prepareEventSources(
      EventSourceContext<ElectedCluster> context) {
    WATCHED.forEach(type -> informers.put(type, informer(type, context)));
    campaign.onWin(prompts::promptAll);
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
      ElectedCluster cached, Context<ElectedCluster> context) throws InterruptedException {
    ResourceID id = ResourceID.fromResource(cached);
    if (context.isPrimaryResourceDeleted()) {
      prompts.forget(id::equals);
      release(id);
      return UpdateControl.noUpdate();
    }
    prompts.meet(id);
    Leadership leadership = campaign.leadership().orElse(null);
    if (leadership == null) {
      release(id);
      return UpdateControl.noUpdate();
    }
    ApiServer kube =
        new ApiServer(context.getClient(), cached.getMetadata().getNamespace(), leadership);
    try {
      return UpdateControl.<ElectedCluster>noUpdate()
          .rescheduleAfter(
              leadership.withLock(
                  "cluster/" + id,
                  () ->
                      pass(
                          id,
                          kube,
                          List.copyOf(context.getSecondaryResources(ElectedBackup.class)))));
    } catch (LostLeadershipException lost) {
      release(id);
      return UpdateControl.<ElectedCluster>noUpdate().rescheduleAfter(ClusterPass.AT_ONCE);
    }
  }

  /**
   * Starts from the live resource: its ledger decides what may start, and a cache may be behind.
   */
  private Duration pass(ResourceID id, ApiServer kube, List<ElectedBackup> backups) {
    try {
      Optional<ElectedCluster> live =
          kube.get(ElectedCluster.class, id.getName())
              .filter(resource -> !resource.isMarkedForDeletion());
      if (live.isEmpty()) {
        release(id);
        return ClusterPass.WHILE_STUCK;
      }
      Custody custody = custodyOf(id, kube, Names.of(live.get()));
      lags.follow(kube.namespace(), id.getName(), custody.observer()::latestReports);
      return new ClusterPass(custody, installation).run(live.get(), backups);
    } catch (KubernetesClientException failure) {

      LOG.warnf(
          "%s/%s: %s", kube.namespace(), id.getName(), Conditions.oneLine(Kube.causeOf(failure)));
      return ClusterPass.WHILE_STUCK;
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return ClusterPass.WHILE_STUCK;
    }
  }

  private Custody custodyOf(ResourceID id, ApiServer kube, Names names) {
    Custody held = custodies.get(id);
    if (held != null && !(held.names().equals(names) && held.kube().equals(kube))) {
      release(id);
    }
    Runnable prompt = () -> prompts.prompt(id);
    return custodies.computeIfAbsent(
        id,
        unused ->
            Custody.of(
                kube,
                names,
                Time.SYSTEM,
                cacheIn(names.namespace()),
                new MemberWatch(prompt, kube.leadership()::stands),
                new DataCheck(ClusterReconciler::inBackground, Time.SYSTEM, prompt)));
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "data-check");
    thread.setDaemon(true);
    thread.start();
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
      lags.forget(held.names().namespace(), held.names().name());
    }
  }
}
