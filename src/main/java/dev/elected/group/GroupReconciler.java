package dev.elected.group;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.ElectedGroup;
import dev.elected.api.ElectedUser;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.Stores;
import dev.elected.connect.JsonApi;
import dev.elected.kube.ApiServer;
import dev.elected.kube.KubernetesJsonApi;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.Owner;
import dev.elected.kube.ReconcileTrigger;
import dev.elected.support.Repeating;
import io.fabric8.kubernetes.api.model.HasMetadata;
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
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.quarkus.virtual.threads.VirtualThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps a {@link GroupSession} for each group while this replica leads. Pods are watched by each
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
    T on(GroupSession session, Group group) throws IOException;
  }

  private final LeaderOnly leaderOnly;
  private final JsonApi api;
  private final Stores stores;
  private final ReconcileTrigger<ElectedGroup> triggers = new ReconcileTrigger<>();
  private final Map<ResourceID, GroupSession> sessions = new ConcurrentHashMap<>();

  private final Bulkhead<ResourceID> bulkhead = new Bulkhead<>(8, triggers::trigger);
  private volatile Supplier<Stream<ElectedGroup>> cached = Stream::empty;

  GroupReconciler(
      LeaderOnly leaderOnly,
      KubernetesClient client,
      @VirtualThreads ExecutorService watchThreads) {
    this.leaderOnly = leaderOnly;
    this.api = new KubernetesJsonApi(client, watchThreads);
    this.stores = Stores.ofOperator(api, this::promptGroupsOn);
  }

  @Override
  public List<EventSource<?, ElectedGroup>> prepareEventSources(
      EventSourceContext<ElectedGroup> context) {
    var groups = context.getPrimaryCache();
    cached = groups::list;
    leaderOnly.onWin(triggers::triggerAll);
    // No event tells that the term has run out, or that someone removed a finalizer by hand.
    Repeating.start(
        "group sessions",
        RETRY,
        () -> {
          triggers.forget(id -> !groups.contains(id));
          sessions.forEach(
              (id, session) -> {
                if (session.outlivedItsTerm() || !groups.contains(id)) {
                  release(id, session);
                }
              });
        });
    return List.of(owned(Service.class, context), owned(ElectedUser.class, context), triggers);
  }

  private static <T extends HasMetadata> EventSource<T, ElectedGroup> owned(
      Class<T> type, EventSourceContext<ElectedGroup> context) {
    var configuration =
        InformerEventSourceConfiguration.from(type, ElectedGroup.class)
            .withNamespacesInheritedFromController()
            .withLabelSelector(Group.LABEL);
    return new InformerEventSource<>(configuration.build(), context);
  }

  /** Their agents need a login before the store requires one. */
  private void promptGroupsOn(String store) {
    cached
        .get()
        .filter(group -> storeOf(group).equals(store))
        .map(ResourceID::fromResource)
        .forEach(triggers::trigger);
  }

  @Override
  public UpdateControl<ElectedGroup> reconcile(
      ElectedGroup resource, Context<ElectedGroup> context) {
    triggers.register(ResourceID.fromResource(resource));
    UpdateControl<ElectedGroup> control = UpdateControl.noUpdate();
    leaderOnly
        .run(
            ownerOf(resource),
            kube ->
                inTurn(kube, resource, (session, group) -> session.pass(resource, group))
                    .orElse(LONGEST_TURN))
        .ifPresent(control::rescheduleAfter);
    return control;
  }

  @Override
  public DeleteControl cleanup(ElectedGroup resource, Context<ElectedGroup> context) {
    Instant since = Instant.parse(resource.getMetadata().getDeletionTimestamp());
    return leaderOnly
            .run(
                ownerOf(resource),
                kube ->
                    inTurn(kube, resource, (session, group) -> session.cleanUp(group, since))
                        .orElse(false))
            .orElse(false)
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
            resource.isMarkedForDeletion(),
            requireNonNullElse(metadata.getAnnotations(), Map.of()),
            resource.getSpec(),
            resource.getStatus());

    return bulkhead.run(
        storeOf(resource),
        id,
        () -> {
          try {
            return work.on(session(id, group, kube), group);
          } catch (IOException e) {
            throw new UncheckedIOException(String.valueOf(e.getMessage()), e);
          }
        });
  }

  private GroupSession session(ResourceID id, Group group, ApiServer kube) {
    GroupSession old = sessions.get(id);
    if (old != null && !old.serves(kube)) {
      release(id, old);
    }
    return sessions.computeIfAbsent(
        id,
        unused ->
            new GroupSession(
                group,
                kube,
                api,
                stores,
                () -> triggers.trigger(id),
                () -> sessions.size() > CROWD));
  }

  /** It is closed first, since its successor may share its store's connection. */
  private void release(ResourceID id, GroupSession session) {
    session.close();
    sessions.remove(id, session);
  }
}
