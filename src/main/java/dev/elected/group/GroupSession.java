package dev.elected.group;

import dev.elected.api.ElectedGroup;
import dev.elected.api.ElectedGroupStatus;
import dev.elected.api.ElectedGroupStatus.StoreAddress;
import dev.elected.api.ElectedGroupStatusBuilder;
import dev.elected.api.Reason;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.RoleLabels;
import dev.elected.candidacy.Selectors;
import dev.elected.candidacy.Stores;
import dev.elected.connect.JsonApi;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.Stored;
import dev.elected.kube.ApiServer;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.lite.ListWatch;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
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
final class GroupSession implements AutoCloseable {
  private static final Duration AT_ONCE = Duration.ofMillis(100);
  private static final Duration SOON = Duration.ofSeconds(2);
  private static final Duration IN_A_WHILE = Duration.ofSeconds(10);

  private final ApiServer kube;
  private final JsonApi api;
  private final Stores stores;

  private final Runnable trigger;
  private final BooleanSupplier crowded;
  private final PodLabeler labeler;
  private final EarlierLeaders earlierLeaders;
  private Group group;
  private String selector = "";
  private String engine = "";
  private @Nullable ListWatch<GroupPod> pods;
  private @Nullable Election election;
  private boolean started;
  private boolean startRecorded;
  private long firstTerm;
  private boolean closed;

  GroupSession(
      Group group,
      ApiServer kube,
      JsonApi api,
      Stores stores,
      Runnable trigger,
      BooleanSupplier crowded) {
    this.crowded = crowded;
    this.group = group;
    this.kube = kube;
    this.api = api;
    this.stores = stores;

    this.trigger = trigger;
    this.labeler = new PodLabeler(kube, api);
    this.earlierLeaders = new EarlierLeaders(trigger);
  }

  /** Whether it is for that very group, in that term of the operator. */
  boolean serves(ApiServer current) {
    return kube.equals(current);
  }

  boolean outlivedItsTerm() {
    return !kube.leadership().isValid();
  }

  /** Observes, elects and publishes. Returns when to look again if no event comes first. */
  synchronized Duration pass(ElectedGroup resource, Group current) throws IOException {
    if (closed) {
      return AT_ONCE;
    }
    startRecorded &= group.agentsLease().equals(current.agentsLease());
    group = current;
    List<Problem> problems = new ArrayList<>();
    ListWatch<GroupPod> watch = watchPods(problems);
    Optional<List<GroupPod>> seen = watch.items();
    if (seen.isEmpty()) {
      if (!watch.failure().isEmpty()) {
        throw new IOException("cannot list the group's pods: " + watch.failure());
      }
      return SOON;
    }
    String stale =
        "The group runs on its pods as they were last seen, because they cannot be listed: ";
    watch
        .staleness()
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
      return SOON;
    }
    ElectionState state = advanced.get();
    problems.addAll(state.problems());
    if (state.problems().stream()
        .anyMatch(one -> one.cause().reason() == Reason.STORE_UNAVAILABLE)) {
      groupStart(seen.get()).adoptLateLeases();
    }
    PodLabeler.Result marked = labeler.label(state);
    if (marked.raced()) {
      return AT_ONCE;
    } else if (!marked.refusal().isEmpty()) {
      problems.add(
          Problem.degraded(Reason.LABELS_REFUSED, "Cannot label the pod " + marked.refusal()));
    }
    new LeaderService(kube, group).ensure().ifPresent(problems::add);
    if (group.hasAgents() && running.isPresent() && !selector.isEmpty()) {
      new AgentAccess(kube, group).ensure(seen.get()).ifPresent(problems::add);
    }
    Duration wait = problems.isEmpty() ? aboutAMinute() : SOON;
    problems.addAll(Diagnosis.of(state, kube));
    var report = new GroupStatusBuilder(state, problems, resource.getMetadata().getGeneration());
    // Agents wait for the store's address.
    ElectedGroupStatus status = report.status(started ? store.address() : null);
    if (!publish(resource, status)) {
      return AT_ONCE;
    }
    running.ifPresent(under -> under.published(state));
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
    return new GroupStart(kube, api, stores, group, seen, earlierLeaders);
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
    GroupEvents.record(resource.getStatus(), status, new EventRecorder(kube));
    return true;
  }

  /** A takeover starts all groups together, and they must not go on rereading in one burst. */
  private static Duration aboutAMinute() {
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(30_000, 90_000));
  }

  /** Under a selector that is wrong, the group runs on with the pods that it has labelled. */
  private ListWatch<GroupPod> watchPods(List<Problem> problems) {
    String wanted = "";
    try {
      wanted = Selectors.text(group);
    } catch (IllegalArgumentException e) {
      problems.add(Problem.stalled(Reason.INVALID_SELECTOR, e.getMessage() + ". Correct it."));
    }
    if (pods == null || !wanted.equals(selector)) {
      Optional.ofNullable(pods).ifPresent(ListWatch::close);
      String name = group.name();
      String list = group.pods(wanted.isEmpty() ? RoleLabels.roleLabel(name) : wanted);
      pods = new ListWatch<>(api, list, pod -> GroupPod.from(pod, name), GroupPod::isLike, trigger);
      selector = wanted;
    }
    return pods;
  }

  private Optional<Election> election(
      @Nullable StoreAddress address, List<GroupPod> seen, List<Problem> problems) {
    if (address != null && !address.engine().equals(engine)) {
      closeElection();
      engine = address.engine();
    }
    if (election == null) {
      Store store = stores.open(group, address);
      try {
        election =
            group.hasAgents()
                ? new AgentElection(group, seeded(store, seen), trigger, crowded)
                : new OperatorElection(group, store, kube.leadership(), trigger, crowded);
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
  synchronized boolean cleanUp(Group deleted, Instant since) throws IOException {
    group = deleted;
    close();
    String name = group.name();
    List<GroupPod> labelled =
        ListWatch.fetch(
            api, group.pods(RoleLabels.roleLabel(name)), pod -> GroupPod.from(pod, name));
    return new GroupEnd(kube, api, stores, group, labelled).finish(since)
        && !labeler.clear(group).raced();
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
      earlierLeaders.close();
      Optional.ofNullable(pods).ifPresent(ListWatch::close);
      closeElection();
    }
  }
}
