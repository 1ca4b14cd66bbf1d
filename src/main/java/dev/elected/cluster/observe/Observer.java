package dev.elected.cluster.observe;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.cluster.ClusterStatus;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.OldCluster;
import dev.elected.cluster.model.PodStates;
import dev.elected.cluster.model.Revision;
import dev.elected.cluster.recovery.RecoveryPods;
import dev.elected.engine.MemberClient;
import dev.elected.kube.Kube;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.member.Role;
import dev.elected.quorum.progress.DowntimeTracker;
import dev.elected.quorum.progress.FailureTracker;
import dev.elected.support.Clocks;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Joins what Kubernetes and the members say into one {@link Observation}. */
public final class Observer implements AutoCloseable {

  private final MemberSource watch;
  private final DataCheck dataCheck;
  private final Clocks clocks;
  private final DomainCheck domainCheck;
  private final PodObstacles obstacles = new PodObstacles();
  private final NodeZones zones = new NodeZones();
  private final CopyWatch copyWatch = new CopyWatch();
  private final DataGauge dataGauge = new DataGauge();
  private final AccessCheck accessCheck = new AccessCheck();
  private final FailureTracker failures = new FailureTracker();
  private final DowntimeTracker downtimes = new DowntimeTracker();
  private final MemberTargets targets = new MemberTargets();

  public Observer(MemberSource watch, DataCheck dataCheck, Clocks clocks, String domain) {
    this.domainCheck = new DomainCheck(domain);
    this.watch = watch;
    this.dataCheck = dataCheck;
    this.clocks = clocks;
  }

  public ObservedCluster observe(
      ClusterSnapshot snapshot, ClusterRecord record, ClusterKeys keys, OldCluster old, Kube kube)
      throws InterruptedException {
    watch.follow(targets.of(snapshot, record, keys, old));
    PodObstacles.Found found = obstacles.find(snapshot, record, kube);
    // A new leader is published without waiting for the old one's silence to time out.
    Predicate<Map<MemberId, MemberStatus>> showsNewLeader =
        some ->
            Quorum.in(join(snapshot, record, old, some, found, id -> ""))
                .filter(snapshot::isNews)
                .isPresent();
    Map<MemberId, MemberStatus> statuses = new TreeMap<>(watch.statuses(showsNewLeader));
    Map<MemberId, String> lockedOut =
        accessCheck.apply(snapshot.inventory(), record, statuses, watch);
    Observation joined =
        join(
            snapshot,
            record,
            old,
            statuses,
            found,
            id -> lockedOut.getOrDefault(id, watch.error(id)));
    RecoveryPods.Tasks diskTasks = new RecoveryPods(snapshot, kube).observe(record.ledger());
    Observation timed = downtimes.time(joined, clocks.nanos());
    Optional<String> copy = copyWatch.copy(snapshot, timed, watch);
    if (copy.isPresent()) {
      timed.expected().stream()
          .filter(ObservedMember::loading)
          .map(ObservedMember::id)
          .forEach(downtimes::excuse);
      timed = downtimes.time(joined, clocks.nanos());
    }
    MemberRange wanted =
        record
            .acceptedSpec()
            .map(ClusterRecord::membersOf)
            .orElse(new MemberRange(MemberId.LOWEST, 0));
    Map<String, String> nodeZones = zones.of(snapshot, kube);
    Observation seen =
        timed
            .withZones(nodeZones)
            .withDataSize(dataGauge.measure(snapshot, timed, watch))
            .withDiskTasks(diskTasks.states())
            .withFailures(failures.follow(timed, wanted, copy.isPresent(), clocks.nanos()));
    return new ObservedCluster(
        snapshot,
        record.withVersion(RunningRelease.in(seen, watch::client).after(record.version())),
        snapshot.engine().hasChecksums() && !record.ledger().isMigrating()
            ? seen.withIntegrity(
                dataCheck.follow(seen, snapshot.spec().replicas(), snapshot.inventory(), watch))
            : seen,
        copy.or(diskTasks::atWork),
        found.overdue(),
        dataInDoubt(snapshot),
        dataCheck.lastingError(),
        nodeZones,
        domainCheck.published(snapshot, record, keys));
  }

  public Map<MemberId, MemberStatus> latestReports() {
    return watch.latest();
  }

  /** Whether the latest answers show another leader than that status does. For any thread. */
  public boolean disputes(ClusterStatus status) {
    Map<MemberId, MemberStatus> answers = watch.latest();
    if (status.leader() != null) {
      var published = new MemberId(status.leader().id());
      MemberStatus answer = answers.get(published);
      if (answer == null ? !watch.error(published).isEmpty() : answer.role() != Role.LEADER) {
        return true;
      }
    }
    return status.term() != null
        && answers.values().stream()
            .anyMatch(
                answer ->
                    answer.role() == Role.LEADER
                        && (status.leader() == null || answer.term().orElse(0) > status.term()));
  }

  private static Observation join(
      ClusterSnapshot snapshot,
      ClusterRecord record,
      OldCluster old,
      Map<MemberId, MemberStatus> statuses,
      PodObstacles.Found found,
      Function<MemberId, String> errors) {
    Inventory inventory = snapshot.inventory();
    Map<MemberId, ObservedMember> members = new TreeMap<>();
    Set<MemberId> ids = new TreeSet<>(inventory.pods().keySet());
    ids.addAll(inventory.claims().keySet());
    ids.addAll(found.refusals().keySet());
    ids.addAll(old.pods().keySet());
    for (MemberId id : ids) {
      String warning = found.warnings().getOrDefault(id, "");
      var pod =
          inventory
              .pod(id)
              .map(own -> PodStates.warned(state(snapshot, record, own), warning))
              .or(() -> Optional.ofNullable(old.podStates().get(id)));
      var status = Optional.ofNullable(statuses.get(id)).filter(Observer::isFromThisCluster);
      String error = pod.isPresent() ? errors.apply(id) : found.refusals().getOrDefault(id, "");
      members.put(
          id,
          new ObservedMember(
              id, pod, inventory.disk(id, record.ledger()), status, Duration.ZERO, error));
    }
    long lastTerm = requireNonNullElse(snapshot.status().term(), 0L);
    return new Observation(record.ledger(), members, lastTerm, Duration.ZERO).beside(old.state());
  }

  /** A server can stay Ready on its open connections, and take no new one until it restarts. */
  private static PodState state(ClusterSnapshot snapshot, ClusterRecord record, Pod pod) {
    Instant now = snapshot.now();
    PodState state = PodStates.read(pod, snapshot.engine(), now);
    Instant started = now.minus(state.runningFor().orElse(Duration.ZERO));
    boolean expired =
        record
            .revisionOf(pod)
            .map(Revision::tls)
            .map(tls -> Instant.ofEpochSecond(tls.expiresAt()))
            .filter(expiry -> expiry.isAfter(started) && expiry.isBefore(now))
            .isPresent();
    return expired
        ? state.failing(
            new PodState.Fault(PodState.FaultKind.CRASH, "its certificate has expired."))
        : state;
  }

  /** A dead pod's address can pass to another cluster's pod before its status says so. */
  private static boolean isFromThisCluster(MemberStatus status) {
    return status.membership().filter(held -> held.peers().isEmpty()).isEmpty();
  }

  public FailureTracker failures() {
    return failures;
  }

  private Set<MemberId> dataInDoubt(ClusterSnapshot snapshot) {
    Map<MemberId, Pod> pods = new TreeMap<>(snapshot.inventory().pods());
    pods.values()
        .removeIf(
            pod ->
                !snapshot.engine().hasChecksums()
                    || !"false".equals(pod.getMetadata().getLabels().get(ClusterNames.IN_SERVICE))
                    || dataCheck.hasPassed(PodStates.process(pod)));
    return pods.keySet();
  }

  public MemberClient client(MemberId id) {
    return watch.client(id);
  }

  @Override
  public void close() {
    watch.close();
  }
}
