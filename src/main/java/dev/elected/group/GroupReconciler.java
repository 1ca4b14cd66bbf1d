package dev.elected.group;

import dev.elected.kube.ApiServer;
import java.util.concurrent.ExecutorService;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.Owner;
import io.quarkus.virtual.threads.VirtualThreads;
import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Conditions;
import dev.elected.api.ElectedGroup;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.Stores;
import dev.elected.connect.JsonApi;
import dev.elected.connect.KubernetesJsonApi;
import dev.elected.connect.Prompts;
import dev.elected.connect.Repeating;
import dev.elected.election.Campaign;
import dev.elected.election.Leadership;
import dev.elected.election.LostLeadershipException;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/**
 * Keeps a {@link Session} for each group while this replica leads. Pods are watched by each
 * session, under the group's selector, so the operator holds no pod that no group selects.
 */
@ControllerConfiguration(
    name = "groups",
    finalizerName = "elected.dev/pod-labels",
    generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 250, maxInterval = 2000)
public final class GroupReconciler implements Reconciler<ElectedGroup>, Cleaner<ElectedGroup> {
  
  private static final Duration RETRY = Duration.ofSeconds(1);
  private static final int CROWD = 100;

  /** A group that waits for its turn is prompted, unless one before it was deleted meanwhile. */
  private static final Duration LONGEST_TURN = Duration.ofSeconds(10);

  private interface Work<T> {
    T on(Session session, Group group) throws IOException;
  }

  private final LeaderOnly leaderOnly;
  private final JsonApi api;
  private final Stores stores;
  private final Prompts<ElectedGroup> prompts = new Prompts<>();
  private final Map<ResourceID, Session> sessions = new ConcurrentHashMap<>();

  private final Lanes<ResourceID> lanes = new Lanes<>(8, prompts::prompt);

  GroupReconciler(LeaderOnly leaderOnly, KubernetesClient client, @VirtualThreads ExecutorService watchThreads) { this.leaderOnly = leaderOnly; this.api = new KubernetesJsonApi(client, watchThreads);
    this.stores = new Stores(api);
  }

  @Override
  public List<EventSource<?, ElectedGroup>> prepareEventSources(
      EventSourceContext<ElectedGroup> context) {
    var groups = context.getPrimaryCache();
    leaderOnly.onWin(prompts::promptAll);
    // No event tells that the term has run out, or that someone removed a finalizer by hand.
    Repeating.start(
        "group sessions",
        RETRY,
        () -> {
          prompts.forget(id -> !groups.contains(id));
          sessions.forEach(
              (id, session) -> {
                if (session.outlivedItsTerm() || !groups.contains(id)) {
                  release(id, session);
                }
              });
        });
    var services =
        InformerEventSourceConfiguration.from(Service.class, ElectedGroup.class)
            .withNamespacesInheritedFromController()
            .withLabelSelector(Group.LABEL);
    return List.of(new InformerEventSource<>(services.build(), context), prompts);
  }

  @Override
  public UpdateControl<ElectedGroup> reconcile(
      ElectedGroup resource, Context<ElectedGroup> context) {
    prompts.meet(ResourceID.fromResource(resource));
    UpdateControl<ElectedGroup> control = UpdateControl.noUpdate();
    leaderOnly
        .run(ownerOf(resource), kube -> inTurn(kube, resource, (session, group) -> session.pass(resource, group)).orElse(LONGEST_TURN))
        .ifPresent(control::rescheduleAfter);
    return control;
  }

  @Override
  public DeleteControl cleanup(ElectedGroup resource, Context<ElectedGroup> context) {
    return leaderOnly.run(ownerOf(resource), kube -> inTurn(kube, resource, Session::cleanUp).orElse(false)).orElse(false)
        ? DeleteControl.defaultDelete()
        : DeleteControl.noFinalizerRemoval().rescheduleAfter(RETRY);
  }

  /** Empty for a Lease. */
  private static String storeOf(ElectedGroup resource) {
    var store = resource.getSpec().store();
    return store == null
        ? ""
        : resource.getMetadata().getNamespace() + "/" + store.clusterRef().name();
  }

  private static Owner ownerOf(ElectedGroup resource) {
    return Owner.byReference(resource, Map.of(Group.LABEL, resource.getMetadata().getName()));
  }

  /** Empty if too many passes are waiting for the group's store. */
  private <T> Optional<T> inTurn(ApiServer kube, ElectedGroup resource, Work<T> work) {
    ResourceID id = ResourceID.fromResource(resource);
    ObjectMeta metadata = resource.getMetadata();
    var group =
        new Group(
            metadata.getNamespace(),
            metadata.getName(),
            metadata.getUid(),
            requireNonNullElse(metadata.getAnnotations(), Map.of()),
            resource.getSpec(),
            resource.getStatus());

    return lanes.run(storeOf(resource), id, () -> {
          try {
            return work.on(session(id, group, kube), group);
          } catch (IOException e) {
            throw new UncheckedIOException(String.valueOf(e.getMessage()), e);
          }
        });
  }

  private Session session(ResourceID id, Group group, ApiServer kube) {
    Session old = sessions.get(id);
    if (old != null && !old.serves(kube)) {
      release(id, old);
    }
    return sessions.computeIfAbsent(
        id,
        unused ->
            new Session(
                group, kube, api, stores,
                () -> prompts.prompt(id),
                () -> sessions.size() > CROWD));
  }

  /** It is closed first, since its successor may share its store's connection. */
  private void release(ResourceID id, Session session) {
    session.close();
    sessions.remove(id, session);
  }
}
