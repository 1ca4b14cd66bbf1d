package dev.elected.group.lifecycle;

import dev.elected.api.Reason;
import dev.elected.api.group.ElectedGroup;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Stores;
import dev.elected.connect.JsonApi;
import dev.elected.election.LeaderRecord;
import dev.elected.election.RosterEntry;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.Stored;
import dev.elected.election.lease.LeaseStore;
import dev.elected.group.model.Problem;
import dev.elected.group.model.StoreLocation;
import dev.elected.kube.ApiServer;
import dev.elected.kube.KubeErrors;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Starts a group above every earlier one of its name, and takes back the record of a restored one.
 */
public record GroupStart(
    ApiServer kube,
    JsonApi api,
    Stores stores,
    Group group,
    List<GroupPod> pods,
    EarlierLeaders earlierLeaders) {
  private static final String UNKNOWN_UID = "unknown";

  /**
   * How far it got.
   *
   * @param term the least that status may show
   */
  public record StartState(boolean started, long term, Optional<Problem> problem) {}

  public StartState advance(ElectedGroup resource, StoreLocation location) {
    String noted = group.annotations().getOrDefault(Group.UID, "");
    boolean known = group.status().observedGeneration() >= 0;
    boolean started = group.hasStarted();
    long term = 0;
    try {
      TermMark mark = TermMark.read(api, group);
      term = mark.record().term();
      boolean noEarlierOne =
          mark.stored().missing() && noted.isEmpty() && (known || group.termFloor(pods) == 0);
      if (noEarlierOne && !known && group.spec().store() == null) {
        noEarlierOne = orphanedLease().isEmpty();
      }
      started |= noEarlierOne || mark.openFor().equals(group.uid());
      if (!started && mark.stored().missing()) {
        // The signs of an earlier group do not outlast the first status.
        kube.checkTerm();
        mark.open(group.withUid(noted.isEmpty() ? UNKNOWN_UID : noted), group.termFloor(pods));
        mark = TermMark.read(api, group);
      }
      if (!started) {
        StartState progress = succeed(mark, noted, resource, location);
        if (!progress.started()) {
          return progress;
        }
        term = progress.term();
      } else if (known && noted.isEmpty()) {
        adoptLeases();
      }
      if (!mark.describes(group)) {
        kube.checkTerm();
        mark.open(group, term);
      }
      started = true;
      if (!group.hasStarted()) {
        kube.annotate(resource, Group.UID, group.uid());
      }
      return new StartState(true, term, Optional.empty());
    } catch (StoreException | KubernetesClientException e) {
      Problem problem =
          e instanceof StoreException failure
              ? Problem.of(failure)
              : Problem.storeUnavailable(KubeErrors.causeOf(e));
      // A group that has led keeps its leader, whatever becomes of the mark.
      return new StartState(started || group.status().leader() != null, term, Optional.of(problem));
    }
  }

  private StartState succeed(
      TermMark mark, String noted, ElectedGroup resource, StoreLocation location) {
    long known = mark.record().term();
    if (!location.usable()) {
      return new StartState(false, known, Optional.empty());
    }
    Group earlier = group.withUid(mark.openFor().isEmpty() ? noted : mark.openFor());
    boolean closed = !mark.closedBy().isEmpty();
    boolean inCluster = location.address() != null;
    try {
      Optional<Store> left =
          inCluster && !closed && earlier.uid().matches("[-0-9a-f]{36}")
              ? Optional.of(stores.open(earlier, location.address()))
              : Optional.empty();
      Optional<LeaderRecord> orphan = inCluster ? left.flatMap(this::end) : orphanedLease();
      Instant created = Instant.parse(resource.getMetadata().getCreationTimestamp());
      Succession next =
          closed
              ? Succession.afterDeletion(mark.record(), orphan)
              : Succession.afterLoss(known, mark.agentsLease(), orphan, group, pods, created);
      Optional<Problem> wait =
          waitFor(next).or(this::waitForCollector).or(() -> demoteWithoutAgents(mark, next));
      if (wait.isEmpty()) {
        adoptLeases();
        seed(stores.open(group, location.address()), next.first(), orphan.isEmpty());
        left.map(Tombstone::new).ifPresent(tomb -> tomb.clear(pods));
      }
      return new StartState(wait.isEmpty(), wait.isEmpty() ? next.first().term() : known, wait);
    } finally {
      stores.release(earlier);
    }
  }

  /** The record that an earlier group left in a cluster, which no agent can change from now on. */
  private Optional<LeaderRecord> end(Store left) {
    Stored stored = left.read();
    if (stored.missing() || stored.record().holder().leaseMillis() == 0) {
      return Optional.of(stored).filter(found -> !found.missing()).map(Stored::record);
    }
    kube.checkTerm();
    return Optional.of(new Tombstone(left).place(stored).orElseThrow(GroupStart::changed).record());
  }

  private static StoreException changed() {
    return new StoreException("Something else changed the record.");
  }

  private Optional<Problem> waitFor(Succession next) {
    String name = RosterEntry.nameIn(next.holder());
    if (!Instant.now().isBefore(next.notBefore()) || (!name.isEmpty() && isGone(next.holder()))) {
      return Optional.empty();
    }
    String cause =
        name.isEmpty()
            ? "The record of an earlier group of this name is missing, and its leader may still run."
                + " The election starts at %s. Restarting the older pods cuts the wait to 30 s."
            : name
                + " led an earlier group of this name, and did not release its lease."
                + " The election starts at %s, or once that pod is deleted.";
    return Optional.of(
        Problem.waiting(
            Reason.WAITING_FOR_EARLIER_GROUP,
            cause.formatted(next.notBefore().truncatedTo(ChronoUnit.SECONDS))));
  }

  private Optional<Problem> demoteWithoutAgents(TermMark mark, Succession next) {
    var candidates = new Candidates(group, pods, Map.of(), System.currentTimeMillis());
    return group.hasAgents() && mark.agentsLease().isZero()
        ? earlierLeaders.demote(candidates, next.first())
        : Optional.empty();
  }

  private boolean isGone(String identity) {
    String name = RosterEntry.nameIn(identity);
    return kube.get(Pod.class, name)
        .filter(pod -> RosterEntry.identity(name, pod.getMetadata().getUid()).equals(identity))
        .isEmpty();
  }

  private Optional<Problem> waitForCollector() {
    return leases().stream()
        .filter(lease -> !kube.owner().owns(lease))
        .filter(
            lease ->
                lease.getMetadata().getOwnerReferences().stream()
                    .anyMatch(
                        owner ->
                            owner.getKind().equals("ElectedGroup")
                                && owner.getName().equals(group.name())))
        .findFirst()
        .map(
            lease ->
                Problem.waiting(
                    Reason.WAITING_FOR_EARLIER_GROUP,
                    "Kubernetes has yet to delete the Lease %s of an earlier group. If this lasts, delete it."
                        .formatted(lease.getMetadata().getName())));
  }

  /**
   * An earlier try may have written already. So may agents of an earlier release, which do not wait
   * for the start: their holder keeps its lease.
   */
  private void seed(Store store, LeaderRecord first, boolean ownRecord) {
    Stored current = store.read();
    LeaderRecord there = current.record();
    if (there.term() > first.term()) {
      return;
    }
    LeaderRecord next = first.withSequence(there.sequence() + 1);
    if (!there.state().isEmpty()) {
      next = next.withState(there.state());
    }
    if (ownRecord && there.holder().leaseMillis() > 0 && !there.holder().entombed()) {
      next = next.withHolder(there.holder()).withRoster(there.roster());
    }
    kube.checkTerm();
    if (store.replace(current, next).isEmpty()) {
      throw changed();
    }
  }

  private Optional<LeaderRecord> orphanedLease() {
    return kube.get(Lease.class, group.leaseName())
        .filter(kube.owner()::mayAdopt)
        .map(lease -> lease.getMetadata().getAnnotations().get(LeaseStore.ANNOTATION))
        .map(LeaderRecord::decode);
  }

  /** A restore may bring a Lease back after the start, and the store then refuses to use it. */
  public void adoptLateLeases() {
    try {
      adoptLeases();
    } catch (KubernetesClientException ignored) {
      // Status has the store's own failure, and the next pass tries again.
    }
  }

  private void adoptLeases() {
    leases().stream().filter(kube.owner()::adopt).forEach(kube::update);
  }

  private List<Lease> leases() {
    List<String> names =
        group.hasAgents()
            ? List.of(group.leaseName(), group.renewalName())
            : List.of(group.leaseName());
    return group.spec().store() != null
        ? List.of()
        : names.stream().flatMap(name -> kube.get(Lease.class, name).stream()).toList();
  }
}
