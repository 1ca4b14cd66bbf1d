package dev.elected.cluster;

import dev.elected.support.CanonicalJson;
import dev.elected.kube.Kube;
import static java.util.Objects.requireNonNullElse;

import dev.elected.api.ClusterStatus;
import dev.elected.engine.Access;
import dev.elected.engine.MemberClient;
import dev.elected.engine.Site;
import dev.elected.quorum.Downtimes;
import dev.elected.quorum.Member;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.Observation;
import dev.elected.quorum.PodState;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Report;
import dev.elected.quorum.Seat;
import dev.elected.quorum.SetbackTracker;
import dev.elected.quorum.Wiring;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;

/** Joins what Kubernetes and the members say into one {@link Observation}. */
final class Observer implements AutoCloseable {

  private final MemberSource watch;
  private final DataCheck dataCheck;
  private final Time time;
  private final PodObstacles obstacles = new PodObstacles();
  private final CopyWatch copyWatch = new CopyWatch();
  private final AccessCheck accessCheck = new AccessCheck();
  private final SetbackTracker setbacks = new SetbackTracker();
  private final Downtimes downtimes = new Downtimes();
  private final Map<String, AtomicReference<String>> tokensByPassword = new HashMap<>();

  

  Observer(MemberSource watch, DataCheck dataCheck, Time time) {
    this.watch = watch;
    this.dataCheck = dataCheck;
    this.time = time;
  }

  Look observe(Subject subject, ClusterRecord record, Keys keys, Kube kube) throws InterruptedException {
    watch.follow(targets(subject, record, keys));
    PodObstacles.Found found = obstacles.find(subject, record, kube);
    ClusterStatus status = subject.status();
    // A new leader is published without waiting for the old one's silence to time out.
    Map<MemberId, Report> reports =
        new TreeMap<>(
            watch.reports(
                some ->
                    Quorum.in(join(subject, record, some, found, id -> ""))
                        .filter(
                            quorum ->
                                status.leader() == null
                                    || !Objects.equals(status.term(), quorum.term()))
                        .isPresent()));
    Map<MemberId, String> lockedOut =
        accessCheck.refusals(subject.inventory(), record.ledger(), reports, watch);
    reports.keySet().removeAll(lockedOut.keySet());
    Observation joined =
        join(subject, record, reports, found, id -> lockedOut.getOrDefault(id, watch.error(id)));
    Errands.Seen errands = new Errands(subject, kube).observe(record.ledger());
    Observation timed = downtimes.time(joined, time.nanos());
    Optional<String> copy = copyWatch.copy(subject, timed, watch);
    if (copy.isPresent()) {
      timed.seated(Seat::mayStart).stream()
          .filter(Member::loading)
          .map(Member::id)
          .forEach(downtimes::excuse);
      timed = downtimes.time(joined, time.nanos());
    }
    int size = record.accepted().map(last -> last.spec().replicas()).orElse(0);
    Observation seen =
        timed
            .withErrands(errands.states())
            .with(setbacks.follow(record.ledger(), size, copy.isPresent(), time.nanos()));
    return new Look(subject, record,
        subject.engine().hasChecksums()
            ? seen.with(
                dataCheck.follow(
                    seen, subject.spec().replicas(), subject.inventory(), watch))
            : seen,
        copy.or(errands::atWork),
        found.overdue(), dataInDoubt(subject), dataCheck.lastingError());
  }

  private Map<MemberId, MemberSource.Target> targets(
      Subject subject, ClusterRecord record, Keys keys) {
    Site site = record.site(subject.names());
    Map<MemberId, MemberSource.Target> targets = new HashMap<>();
    subject
        .inventory()
        .pods()
        .forEach(
            (id, pod) -> {
              String address = pod.getStatus().getPodIP();
              if (address != null && !address.isEmpty()) {
                Access access = access(record, pod, keys);
                String key =
                    CanonicalJson.digest(
                        List.of(
                            pod.getMetadata().getUid(),
                            address,
                            access.password(),
                            access.certificates(),
                            access.route()));
                targets.put(
                    id,
                    new MemberSource.Target(
                        key,
                        address,
                        access,
                        () -> subject.engine().connect(site, address, access)));
              }
            });
    return targets;
  }

  /** With TLS wherever the pod's own revision takes it. */
  private Access access(ClusterRecord record, Pod pod, Keys keys) {
    Optional<Revision> revision = record.revisionOf(pod);
    Wiring wiring = record.ledger().wiring();
    tokensByPassword.keySet().retainAll(Set.of(keys.rootPassword()));
    boolean tls = revision.map(known -> known.encryption().takesTls()).orElse(wiring.offersTls());
    return new Access(
        keys.password().isEmpty() ? keys.rootPassword() : keys.password(),
        tls ? keys.forClients() : Map.of(),
        wiring.route(),
        Revision.orNone(revision.map(Revision::config).orElse(null)),
        tokensByPassword.computeIfAbsent(keys.rootPassword(), unused -> new AtomicReference<>("")));
  }

  Map<MemberId, Report> latestReports() {
    return watch.latest();
  }

  private static Observation join(
      Subject subject,
      ClusterRecord record,
      Map<MemberId, Report> reports,
      PodObstacles.Found found,
      Function<MemberId, String> errors) {
    Inventory inventory = subject.inventory();
    Map<MemberId, Member> members = new TreeMap<>();
    Stream.of(inventory.pods(), inventory.claims(), found.refusals())
        .flatMap(byId -> byId.keySet().stream())
        .distinct()
        .forEach(
            id -> {
              Optional<PodState> pod =
                  inventory
                      .pod(id)
                      .map(own -> state(subject, record, own))
                      .map(state -> PodStates.warned(state, found.warnings().getOrDefault(id, "")));
              Optional<Report> report =
                  Optional.ofNullable(reports.get(id)).filter(Observer::isFromThisCluster);
              String error =
                  pod.isPresent() ? errors.apply(id) : found.refusals().getOrDefault(id, "");
              members.put(
                  id, new Member(id, pod, inventory.disk(id), report, Duration.ZERO, error));
            });
    long lastTerm = requireNonNullElse(subject.status().term(), 0L);
    return new Observation(record.ledger(), members, lastTerm, Duration.ZERO);
  }

  /** A server can stay Ready on its open connections, and take no new one until it restarts. */
  private static PodState state(Subject subject, ClusterRecord record, Pod pod) {
    Instant now = subject.now();
    PodState state = PodStates.read(pod, subject.engine(), now);
    Instant started = now.minus(state.runningFor().orElse(Duration.ZERO));
    boolean expired =
        record
            .revisionOf(pod)
            .map(Revision::tls)
            .map(tls -> Instant.ofEpochSecond(tls.expiresAt()))
            .filter(expiry -> expiry.isAfter(started) && expiry.isBefore(now))
            .isPresent();
    return expired
        ? state.failing(new PodState.Fault(PodState.Kind.CRASH, "its certificate has expired."))
        : state;
  }

  /** A dead pod's address can pass to another cluster's pod before its status says so. */
  private static boolean isFromThisCluster(Report report) {
    return report.membership().filter(held -> held.peers().isEmpty()).isEmpty();
  }

  SetbackTracker setbacks() {
    return setbacks;
  }

  private Set<MemberId> dataInDoubt(Subject subject) {
    Map<MemberId, Pod> pods = new TreeMap<>(subject.inventory().pods());
    pods.values().removeIf(pod -> !subject.engine().hasChecksums() || !"false".equals(pod.getMetadata().getLabels().get(Names.IN_SERVICE)) || dataCheck.hasPassed(PodStates.process(pod)));
    return pods.keySet();
  }

  MemberClient client(MemberId id) {
    return watch.client(id);
  }

  @Override
  public void close() {
    watch.close();
  }
}
