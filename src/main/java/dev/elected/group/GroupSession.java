package dev.elected.group;

import dev.elected.api.ConditionReason;
import dev.elected.api.Reason;
import dev.elected.api.group.ElectedGroup;
import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.api.group.ElectedGroupStatus.StoreAddress;
import dev.elected.api.group.ElectedGroupStatusBuilder;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Stores;
import dev.elected.connect.JsonApi;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.Stored;
import dev.elected.group.leader.AgentElection;
import dev.elected.group.leader.Election;
import dev.elected.group.leader.OperatorElection;
import dev.elected.group.lifecycle.EarlierLeaders;
import dev.elected.group.lifecycle.GroupEnd;
import dev.elected.group.lifecycle.GroupStart;
import dev.elected.group.model.ElectionState;
import dev.elected.group.model.Problem;
import dev.elected.group.model.RecordRebuild;
import dev.elected.group.model.StoreLocation;
import dev.elected.group.pods.GroupPods;
import dev.elected.group.pods.PodCache;
import dev.elected.group.resources.AgentAccess;
import dev.elected.group.resources.AgentLogin;
import dev.elected.group.resources.LeaderService;
import dev.elected.group.resources.PodLabeler;
import dev.elected.group.status.Diagnosis;
import dev.elected.group.status.GroupEvents;
import dev.elected.group.status.GroupStatusBuilder;
import dev.elected.group.status.UnservedGroup;
import dev.elected.kube.ApiServer;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.OwnWrites;
import dev.elected.kube.ResourceId;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The work on one group during one term of the operator. All that it holds in memory can be read
 * again, so the next term starts afresh.
 */
final class GroupSession implements AutoCloseable {
  private static final Duration AT_ONCE = Duration.ofMillis(100);
  private static final Duration IN_A_WHILE = Duration.ofSeconds(10);

  /**
   * What all groups have in common.
   *
   * @param services those of groups, as last seen
   */
  record Shared(
      JsonApi api,
      Stores stores,
      PodCache pods,
      Function<ResourceId, Optional<Service>> services,
      BooleanSupplier crowded) {}

  private final ApiServer kube;
  private final Shared shared;
  private final Runnable trigger;
  private final GroupPods pods;
  private final PodLabeler labeler;
  private final LeaderService service;
  private final EarlierLeaders earlierLeaders;
  private final Rechecks rechecks;
  private final OwnWrites<ElectedGroup> writes = new OwnWrites<>();
  private Group group;
  private String engine = "";
  private volatile @Nullable Election election;
  private boolean started;
  private boolean startRecorded;
  private long firstTerm;
  private boolean closed;

  GroupSession(Group group, ApiServer kube, Shared shared, Runnable trigger) {
    this.group = group;
    this.kube = kube;
    this.shared = shared;
    this.trigger = trigger;
    this.pods = new GroupPods(shared.pods(), shared.api(), trigger);
    this.labeler = new PodLabeler(kube, shared.api());
    this.service = new LeaderService(kube, shared.services());
    this.earlierLeaders = new EarlierLeaders(trigger);
    this.rechecks = new Rechecks(shared.crowded());
  }

  /** Whether it is for that very group, in that term of the operator. */
  boolean serves(ApiServer current) {
    return kube.equals(current);
  }

  /** Whether the probes or the agents speak against the leader in that status. For any thread. */
  boolean disputes(ElectedGroupStatus status) {
    Election running = election;
    return running != null && status.leader() != null && running.disputes(status);
  }

  /** That resource, or what a pass has made of it since. */
  ElectedGroup newest(ElectedGroup cached) {
    return writes.newest(cached);
  }

  /** Observes, elects and publishes. Returns when to look again if no event comes first. */
  Duration pass(ElectedGroup resource, Group current) throws IOException {
    if (closed) {
      return AT_ONCE;
    }
    startRecorded &= group.agentsLease().equals(current.agentsLease());
    group = current;
    List<Problem> problems = new ArrayList<>();
    Optional<String> badSelector = pods.follow(group);
    badSelector
        .map(cause -> Problem.stalled(Reason.INVALID_SELECTOR, cause + ". Correct it."))
        .ifPresent(problems::add);
    Optional<List<GroupPod>> seen = pods.read(group);
    if (seen.isEmpty()) {
      String blind = "No new leader can be chosen, because the group's pods cannot be listed: ";
      pods.staleness()
          .map(cause -> new ConditionReason(Reason.PODS_NOT_WATCHED, blind + cause))
          .ifPresent(new UnservedGroup(kube, resource)::degrade);
      return IN_A_WHILE;
    }
    String stale =
        "The group runs on its pods as they were last seen, because they cannot be listed: ";
    pods.staleness()
        .map(cause -> Problem.degraded(Reason.PODS_NOT_WATCHED, stale + cause))
        .ifPresent(problems::add);
    StoreLocation store = StoreLocation.of(kube, group);
    Optional.ofNullable(store.trouble()).ifPresent(problems::add);
    new AgentLogin(kube, group).ensure(store).ifPresent(problems::add);
    if (!startRecorded || !group.hasStarted()) {
      start(resource, store, seen.get()).ifPresent(problems::add);
    }
    if (firstTerm > group.status().term()) {
      group = group.withStatus(ElectedGroupStatusBuilder.from(group.status()).withTerm(firstTerm));
    }
    Optional<Election> running =
        started && store.usable()
            ? election(store.address(), seen.get(), problems)
            : Optional.empty();
    Optional<ElectionState> advanced =
        running.isPresent()
            ? running.get().advance(group, seen.get())
            : Optional.of(asPublished(seen.get()));
    if (advanced.isEmpty()) {
      return Rechecks.SOON;
    }
    ElectionState state = advanced.get();
    problems.addAll(state.problems());
    if (state.problems().stream()
        .anyMatch(one -> one.cause().reason() == Reason.STORE_UNAVAILABLE)) {
      groupStart(seen.get()).adoptLateLeases();
    }
    PodLabeler.Result marked = labeler.label(state);
    if (marked.holdsStatus()) {
      return AT_ONCE;
    } else if (!marked.refusal().isEmpty()) {
      problems.add(
          Problem.degraded(Reason.LABELS_REFUSED, "Cannot label the pod " + marked.refusal()));
    }
    service.ensure(group).ifPresent(problems::add);
    if (group.hasAgents() && running.isPresent() && badSelector.isEmpty()) {
      new AgentAccess(kube, group).ensure(seen.get()).ifPresent(problems::add);
    }
    Duration wait = rechecks.after(problems, Instant.now());
    problems.addAll(Diagnosis.of(state, kube));
    var report = new GroupStatusBuilder(state, problems, resource.getMetadata().getGeneration());
    // Agents wait for the store's address.
    ElectedGroupStatus status = report.status(started ? store.address() : null);
    if (!publish(resource, status)) {
      return AT_ONCE;
    }
    running.ifPresent(under -> under.published(state));
    if (marked.raced()) {
      return AT_ONCE;
    }
    return GroupStatusBuilder.changesWithTime(status)
        ? Collections.min(List.of(wait, IN_A_WHILE))
        : wait;
  }

  private Optional<Problem> start(ElectedGroup resource, StoreLocation store, List<GroupPod> seen) {
    GroupStart.StartState progress = groupStart(seen).advance(resource, store);
    started |= progress.started();
    startRecorded = progress.started() && progress.problem().isEmpty();
    firstTerm = progress.term();
    return progress.problem();
  }

  private GroupStart groupStart(List<GroupPod> seen) {
    return new GroupStart(kube, shared.api(), shared.stores(), group, seen, earlierLeaders);
  }

  /** Returns false if the resource has changed since it was read. */
  private boolean publish(ElectedGroup resource, ElectedGroupStatus status) {
    if (status.equals(resource.getStatus())) {
      return true;
    }
    try {
      writes.wrote(resource, kube.updateStatus(resource, status));
    } catch (KubernetesClientException failure) {
      if (KubeErrors.raced(failure)) {
        return false;
      }
      throw failure;
    }
    GroupEvents.record(resource.getStatus(), status, new EventRecorder(kube));
    return true;
  }

  private Optional<Election> election(
      @Nullable StoreAddress address, List<GroupPod> seen, List<Problem> problems) {
    if (address != null && !address.engine().equals(engine)) {
      closeElection();
      engine = address.engine();
    }
    if (election == null) {
      Store store = shared.stores().open(group, address);
      try {
        election =
            group.hasAgents()
                ? new AgentElection(group, seeded(store, seen), trigger, shared.crowded())
                : new OperatorElection(group, store, kube.leadership(), trigger, shared.crowded());
      } catch (StoreException e) {
        problems.add(Problem.of(e));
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
      store.replace(Stored.MISSING, LeaderRecord.BLANK.withTerm(group.termFloor(seen)));
    }
    return store;
  }

  private ElectionState asPublished(List<GroupPod> seen) {
    var candidates = new Candidates(group, seen, Map.of(), System.currentTimeMillis());
    return new ElectionState(
        candidates,
        RecordRebuild.of(LeaderRecord.BLANK, group, seen),
        started,
        List.of(),
        List.of(),
        Map.of());
  }

  /** Takes the group off its pods and out of its store. Returns whether that is done. */
  boolean cleanUp(Group deleted, Instant since) throws IOException {
    group = deleted;
    close();
    List<GroupPod> labelled = pods.labelled(group);
    return new GroupEnd(kube, shared.api(), shared.stores(), group, labelled).finish(since)
        && !labeler.clear(group).raced();
  }

  private void closeElection() {
    Optional.ofNullable(election).ifPresent(Election::close);
    election = null;
    shared.stores().release(group);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      earlierLeaders.close();
      pods.close();
      closeElection();
    }
  }
}
