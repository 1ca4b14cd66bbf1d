package dev.elected.group;

import dev.elected.kube.ApiServer;
import dev.elected.api.ElectedGroupStatus;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.KubeErrors;
import io.fabric8.kubernetes.client.KubernetesClientException;
import dev.elected.api.Reason;
import dev.elected.api.ElectedGroup;
import dev.elected.api.ElectedGroupStatus.StoreAddress;
import dev.elected.candidacy.Field;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Marks;
import dev.elected.candidacy.Selectors;
import dev.elected.candidacy.Stores;
import dev.elected.connect.JsonApi;
import dev.elected.connect.Mirror;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Leadership;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.Stored;
import dev.elected.election.lease.ForeignRecordException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The work on one group during one term of the operator. All that it holds in memory can be read
 * again, so the next term starts afresh.
 */
final class Session implements AutoCloseable {
  private static final Duration AT_ONCE = Duration.ofMillis(100);
  private static final Duration SOON = Duration.ofSeconds(2);

  private final ApiServer kube;
 private final JsonApi api;
  private final Stores stores;
  
  private final Runnable poke;
  private final BooleanSupplier crowded;
  private final Marker marker;
  private Group group;
  private String selector = "";
  private String engine = "";
  private @Nullable Mirror<GroupPod> pods;
  private @Nullable Election election;
  private boolean closed;

  Session(
      Group group, ApiServer kube, JsonApi api, Stores stores, Runnable poke,
      BooleanSupplier crowded) {
    this.crowded = crowded;
    this.group = group;
    this.kube = kube;
 this.api = api;
    this.stores = stores;
    
    this.poke = poke;
    this.marker = new Marker(kube, api);
  }

  /** Whether it is for that very group, in that term of the operator. */
 boolean serves(ApiServer current) { return kube.equals(current); }

  boolean outlivedItsTerm() {
    return !kube.leadership().stands();
  }

  /** Observes, elects and publishes. Returns when to look again if no event comes first. */
  synchronized Duration pass(ElectedGroup resource, Group current) throws IOException {
    if (closed) {
      return AT_ONCE;
    }
    group = current;
    List<Trouble> troubles = new ArrayList<>();
    Mirror<GroupPod> mirror = watchPods(troubles);
    Optional<List<GroupPod>> seen = mirror.items();
    if (seen.isEmpty()) {
      if (!mirror.failure().isEmpty()) {
        throw new IOException("cannot list the group's pods: " + mirror.failure());
      }
      return SOON;
    }
    mirror
        .staleness()
        .ifPresent(
            cause ->
                troubles.add(
                    Trouble.degraded(Reason.PODS_NOT_WATCHED,
                        "The group runs on its pods as they were last seen, because they cannot be listed: "
                            + cause)));
    StoreLocation store = StoreLocation.of(kube, group);
    Optional.ofNullable(store.trouble()).ifPresent(troubles::add);
    Optional<Election> running =
        store.usable() ? election(store.address(), seen.get(), troubles) : Optional.empty();
    Optional<Standing> advanced =
        running.isPresent()
            ? running.get().advance(group, seen.get())
            : Optional.of(asPublished(seen.get()));
    if (advanced.isEmpty()) {
      return SOON;
    }
    Standing standing = advanced.get();
    troubles.addAll(standing.troubles());
    Marker.Result marked = marker.mark(standing);
    if (marked.raced()) {
      return AT_ONCE;
    } else if (!marked.refusal().isEmpty()) {
      troubles.add(Trouble.degraded(Reason.LABELS_REFUSED, "Cannot label the pod " + marked.refusal()));
    }
    new LeaderService(kube, group).ensure().ifPresent(troubles::add);
    if (group.hasAgents() && running.isPresent() && !selector.isEmpty()) {
      new AgentAccess(kube, group).ensure(seen.get()).ifPresent(troubles::add);
    }
    Duration wait = troubles.isEmpty() ? aboutAMinute() : SOON;
    troubles.addAll(Diagnosis.of(standing, kube));
    var report = new StatusReport(standing, troubles, resource.getMetadata().getGeneration());
    if (!publish(resource, report.status(store.address()))) { return AT_ONCE; }
    running.ifPresent(under -> under.published(standing));
    return wait;
  }

  /** Returns false if the resource has changed since it was read. */
  private boolean publish(ElectedGroup resource, ElectedGroupStatus status) {
    if (status.equals(resource.getStatus())) {
      return true;
    }
    try {
      kube.updateStatus(resource, status);
    } catch (KubernetesClientException failure) {
      if (KubeErrors.raced(failure)) {
        return false;
      }
      throw failure;
    }
    StatusReport.recordChanges(resource.getStatus(), status, new EventRecorder(kube));
    return true;
  }

  /** A takeover starts all groups together, and they must not go on rereading in one burst. */
  private static Duration aboutAMinute() {
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(30_000, 90_000));
  }

  /** Under a selector that is wrong, the group runs on with the pods that it has labelled. */
  private Mirror<GroupPod> watchPods(List<Trouble> troubles) {
    String wanted = "";
    try {
      wanted = Selectors.text(group);
    } catch (IllegalArgumentException e) {
      troubles.add(Trouble.stalled(Reason.INVALID_SELECTOR, e.getMessage() + ". Correct it."));
    }
    if (pods == null || !wanted.equals(selector)) {
      Optional.ofNullable(pods).ifPresent(Mirror::close);
      String name = group.name();
      String list = group.pods(wanted.isEmpty() ? Marks.roleLabel(name) : wanted);
      pods = new Mirror<>(api, list, pod -> GroupPod.from(pod, name), GroupPod::isLike, poke);
      selector = wanted;
    }
    return pods;
  }

  private Optional<Election> election(
      @Nullable StoreAddress address, List<GroupPod> seen, List<Trouble> troubles) { if (address != null && !address.engine().equals(engine)) {
      closeElection();
      engine = address.engine();
    }
    if (election == null) {
      Store store = stores.open(group, address);
      try {
        election =
            group.hasAgents()
                ? new AgentElection(group, seeded(store, seen), poke)
                : new OperatorElection(group, store, kube.leadership(), poke, crowded);
      } catch (ForeignRecordException e) {
        troubles.add(Trouble.foreignLease(group.leaseName()));
      } catch (StoreException e) {
        troubles.add(Trouble.storeUnavailable(String.valueOf(e.getMessage())));
      }
    }
    return Optional.ofNullable(election);
  }

  /**
   * Agents wait out a lease over a missing record. A new group's need not, as none can have led.
   */
  private Store seeded(Store store, List<GroupPod> seen) {
    if (group.status().term() == 0
        && !new AgentAccess(kube, group).granted()
        && store.read().missing()) {
      kube.checkTerm();
      store.replace(Stored.MISSING, LeaderRecord.BLANK.inTerm(group.termFloor(seen)));
    }
    return store;
  }

  private Standing asPublished(List<GroupPod> seen) {
    var field = new Field(group, seen, Map.of(), System.currentTimeMillis());
    return new Standing(
        field, Recovery.of(LeaderRecord.BLANK, group, seen), true, List.of(), List.of());
  }

  /** Takes the group off its pods and out of its store. Returns whether that is done. */
  synchronized boolean cleanUp(Group deleted) throws IOException {
    group = deleted;
    close();
    if (marker.clear(group).raced()) {
      return false;
    }
    StoreAddress address = group.status().store();
    if (address != null && StoreLocation.of(kube, group).trouble() == null) {
      try {
        kube.checkTerm();
        stores.open(group, address).delete();
      } catch (StoreException e) {
        System.getLogger(Session.class.getName())
            .log(
                System.Logger.Level.WARNING,
                group.storePath() + " stays in its store: " + e.getMessage());
      } finally {
        stores.release(group);
      }
    }
    return true;
  }

  private void closeElection() {
    Optional.ofNullable(election).ifPresent(Election::close);
    election = null;
    stores.release(group);
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      Optional.ofNullable(pods).ifPresent(Mirror::close);
      closeElection();
    }
  }
}
