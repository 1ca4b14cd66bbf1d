package dev.elected.group;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Refusal;
import dev.elected.api.group.ElectedGroup;
import dev.elected.api.user.ElectedUser;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.Stores;
import dev.elected.connect.JsonApi;
import dev.elected.election.Leadership;
import dev.elected.group.leader.SharedLeaseWatcher;
import dev.elected.group.pods.PodCache;
import dev.elected.group.status.UnservedGroup;
import dev.elected.kube.ApiServer;
import dev.elected.kube.Finalizers;
import dev.elected.kube.KubernetesJsonApi;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.MemoryBudget;
import dev.elected.kube.Owner;
import dev.elected.kube.ResourceId;
import dev.elected.kube.cache.Informer;
import dev.elected.kube.cache.Informers;
import dev.elected.kube.queue.Dispatcher;
import dev.elected.kube.queue.Priority;
import dev.elected.kube.queue.Reconciler;
import dev.elected.kube.queue.WorkQueue;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link GroupSession} for each group while this replica leads. */
@Singleton
public final class GroupReconciler implements Reconciler {
  private static final String FINALIZER = "elected.dev/pod-labels";
  private static final Duration RETRY = Duration.ofSeconds(1);
  private static final Duration WHILE_FULL = Duration.ofSeconds(30);
  private static final int CROWD = 100;

  /** A group that waits for its turn is prompted, unless one before it was deleted meanwhile. */
  private static final Duration LONGEST_TURN = Duration.ofSeconds(10);

  private interface Work<T> {
    T on(GroupSession session, Group group) throws IOException;
  }

  private record PodsOfTerm(Leadership term, PodCache pods) {}

  private final LeaderOnly leaderOnly;
  private final MemoryBudget memory;
  private final JsonApi api;
  private final JsonApi watches;
  private final Stores stores;
  private final Informer<ElectedGroup> groups;
  private final Informer<Service> services;
  private final Dispatcher dispatcher;
  private final WorkQueue queue;
  private final Bulkhead<ResourceId> bulkhead;
  private final Map<ResourceId, GroupSession> sessions = new ConcurrentHashMap<>();
  private volatile @Nullable PodsOfTerm podsOfTerm;

  GroupReconciler(
      LeaderOnly leaderOnly,
      MemoryBudget memory,
      KubernetesClient client,
      Informers informers,
      Dispatcher dispatcher) {
    this.leaderOnly = leaderOnly;
    this.memory = memory;
    this.api = KubernetesJsonApi.forPasses(client);
    this.watches = KubernetesJsonApi.forBackground(client);
    this.stores =
        Stores.ofOperator(
            api,
            KubernetesJsonApi.forBackground(client),
            new SharedLeaseWatcher(watches),
            this::promptGroupsOn);
    this.groups = informers.selected(ElectedGroup.class);
    this.services = informers.of(Service.class, Group.LABEL);
    this.dispatcher = dispatcher;
    this.queue = dispatcher.queue("groups", Duration.ofSeconds(2), this);
    this.bulkhead = new Bulkhead<>(8, queue::add);
    groups.onChange(queue::add);
    services.onChange(Group.LABEL, queue::add);
    informers.of(ElectedUser.class, "").onChange(Group.LABEL, queue::add);
    leaderOnly.onTermChange(() -> queue.addAll(groups.list()));
  }

  /** Their agents need a login before the store requires one. */
  private void promptGroupsOn(String store) {
    queue.addAll(groups.list(group -> storeOf(group).equals(store)));
  }

  @Override
  public Priority priorityOf(ResourceId id) {
    ElectedGroup resource = groups.get(id).orElse(null);
    PodsOfTerm current = podsOfTerm;
    if (resource == null) {
      return Priority.NORMAL;
    } else if (resource.isMarkedForDeletion()
        || (isNew(resource) && resource.getStatus().conditions().isEmpty())) {
      return Priority.PACED;
    }
    Group group = groupOf(resource);
    boolean failsOver =
        Failovers.isAwaited(group)
            || (current != null && Failovers.isCalledFor(group, current.pods()))
            || Optional.ofNullable(sessions.get(id))
                .filter(session -> session.disputes(group.status()))
                .isPresent();
    return failsOver ? Priority.FAILOVER : Priority.NORMAL;
  }

  @Override
  public Optional<Duration> reconcile(ResourceId id) {
    Optional<Duration> next =
        groups
            .get(id)
            .flatMap(
                resource ->
                    leaderOnly.run(
                        ownerOf(resource),
                        kube ->
                            resource.isMarkedForDeletion()
                                ? cleanUp(kube)
                                : Optional.of(pass(kube, resource))))
            .flatMap(pause -> pause);
    if (next.isEmpty()) {
      release(id);
    }
    return next;
  }

  private Duration pass(ApiServer kube, ElectedGroup cached) {
    GroupSession running = sessions.get(kube.owner().id());
    ElectedGroup resource = running == null ? cached : running.newest(cached);
    Optional<Refusal> full = isNew(resource) ? memory.refusal() : Optional.empty();
    if (full.isPresent()) {
      new UnservedGroup(kube, resource).refuse(full.get());
      return WHILE_FULL;
    }
    return Finalizers.set(kube, resource, FINALIZER, true)
        ? RETRY
        : inTurn(kube, resource, (session, group) -> session.pass(resource, group))
            .orElse(LONGEST_TURN);
  }

  /** On the live resource, since the cache may not show yet that this was done. */
  private Optional<Duration> cleanUp(ApiServer kube) {
    ElectedGroup live =
        kube.get(ElectedGroup.class, kube.owner().name())
            .filter(
                found ->
                    found.getMetadata().getUid().equals(kube.owner().uid())
                        && found.hasFinalizer(FINALIZER))
            .orElse(null);
    if (live != null) {
      Instant since = Instant.parse(live.getMetadata().getDeletionTimestamp());
      if (!inTurn(kube, live, (session, group) -> session.cleanUp(group, since)).orElse(false)) {
        return Optional.of(RETRY);
      }
      Finalizers.set(kube, live, FINALIZER, false);
    }
    return Optional.empty();
  }

  private static boolean isNew(ElectedGroup resource) {
    return !resource.hasFinalizer(FINALIZER) && resource.getStatus().observedGeneration() < 0;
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

  private static Group groupOf(ElectedGroup resource) {
    ObjectMeta metadata = resource.getMetadata();
    return new Group(
        metadata.getNamespace(),
        metadata.getName(),
        metadata.getUid(),
        resource.isMarkedForDeletion(),
        requireNonNullElse(metadata.getAnnotations(), Map.of()),
        resource.getSpec(),
        resource.getStatus());
  }

  /** Empty if too many passes are waiting for the cluster that is the group's store. */
  private <T> Optional<T> inTurn(ApiServer kube, ElectedGroup resource, Work<T> work) {
    Group group = groupOf(resource);
    Supplier<T> run =
        () -> {
          try {
            return work.on(session(group, kube), group);
          } catch (IOException e) {
            throw new UncheckedIOException(String.valueOf(e.getMessage()), e);
          }
        };
    String store = storeOf(resource);
    return store.isEmpty() ? Optional.of(run.get()) : bulkhead.run(store, kube.owner().id(), run);
  }

  private GroupSession session(Group group, ApiServer kube) {
    ResourceId id = kube.owner().id();
    if (Optional.ofNullable(sessions.get(id)).filter(old -> !old.serves(kube)).isPresent()) {
      release(id);
    }
    var shared =
        new GroupSession.Shared(
            api, stores, podsIn(kube.leadership()), services::get, () -> sessions.size() > CROWD);
    return sessions.computeIfAbsent(
        id, unused -> new GroupSession(group, kube, shared, () -> queue.add(id)));
  }

  private synchronized PodCache podsIn(Leadership term) {
    term.check();
    PodsOfTerm current = podsOfTerm;
    if (current == null || !current.term().equals(term)) {
      current =
          new PodsOfTerm(
              term,
              new PodCache(
                  watches,
                  namespace -> queue.addAll(groups.list(namespace)),
                  dispatcher::beginUrgentWork));
      podsOfTerm = current;
    }
    return current.pods();
  }

  private void release(ResourceId id) {
    Optional.ofNullable(sessions.remove(id)).ifPresent(GroupSession::close);
  }
}
