package dev.elected.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.ClusterStatus;
import dev.elected.quorum.Action;
import dev.elected.quorum.Disk;
import dev.elected.quorum.Layout;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.Member;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.Membership;
import dev.elected.quorum.Observation;
import dev.elected.quorum.PodState;
import dev.elected.quorum.Report;
import dev.elected.quorum.Role;
import dev.elected.quorum.Route;
import dev.elected.quorum.Seat;
import dev.elected.quorum.Traits;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * A cluster that starts as status has it, and in which everything then succeeds at once. A member
 * that is down stays so until it is given a new pod.
 */
final class IdealCluster {
  private static final Optional<Duration> FOR_AGES = Optional.of(Duration.ofDays(365));

  /** Long enough that the planner no longer takes a member to be on its way back. */
  private static final Duration OUTAGE = Duration.ofMinutes(1);

  private final Traits traits;
  private final Map<MemberId, PodState> pods = new TreeMap<>();
  private final Map<MemberId, Disk> disks = new TreeMap<>();
  private final Map<MemberId, Entry> configuration = new TreeMap<>();
  private final Set<MemberId> down = new HashSet<>();
  private Optional<MemberId> leader;
  private long term;
  private int made;

  private record Entry(boolean voter, Route route) {}

  IdealCluster(Subject subject, Ledger ledger) {
    ClusterStatus status = subject.status();
    traits = subject.engine().traits();
    leader = Optional.ofNullable(status.leader()).map(led -> new MemberId(led.id()));
    term = requireNonNullElse(status.term(), 0L);
    for (Seat seat : ledger.seats()) {
      MemberId id = seat.id();
      boolean voter = seat.votes() || seat.phase() == Seat.Phase.LEAVING;
      if (voter || (seat.mayStart() && traits.joining() == Traits.Joining.ANNOUNCED)) {
        configuration.put(id, new Entry(voter, ledger.wiring().route()));
      }
      boolean silent =
          status.members().stream()
              .anyMatch(one -> one.id() == id.value() && one.role().equals("Unknown"));
      boolean restarting = ledger.restart().filter(one -> one.member().equals(id)).isPresent();
      Optional<PodState> pod =
          subject
              .inventory()
              .pod(id)
              .map(found -> PodStates.read(found, subject.engine(), Instant.now()));
      boolean broken = pod.flatMap(PodState::fault).isPresent();
      if (silent && (broken || (seat.sealed() && !ledger.asleep() && !restarting))) {
        down.add(id);
        pod.ifPresent(state -> pods.put(id, state));
      } else {
        pod.filter(state -> !state.terminating())
            .ifPresent(state -> pods.put(id, running(state.uid(), state.revision())));
      }
      disks.put(id, subject.inventory().disk(id));
    }
  }

  int voters() {
    return (int) configuration.values().stream().filter(Entry::voter).count();
  }

  int tolerates() {
    return servingVoters().size() - Membership.majorityOf(voters());
  }

  Observation observe(Ledger ledger) {
    Map<MemberId, Membership.Peer> peers = new HashMap<>();
    configuration.forEach(
        (id, entry) ->
            peers.put(
                id,
                new Membership.Peer(
                    id.toString(), entry.voter(), entry.route() != ledger.wiring().route())));
    var membership = new Membership(peers, Set.of(), OptionalLong.empty(), false);
    Map<MemberId, Member> members = new TreeMap<>();
    disks.forEach(
        (id, disk) -> {
          Optional<Report> report =
              leader.filter(unused -> serves(id)).map(led -> report(id, led, membership));
          members.put(
              id,
              new Member(
                  id,
                  Optional.ofNullable(pods.get(id)),
                  disk,
                  report,
                  down.contains(id) ? OUTAGE : Duration.ZERO));
        });
    return new Observation(ledger, members, term, Duration.ZERO);
  }

  private Report report(MemberId id, MemberId led, Membership membership) {
    Role follows = membership.isVoter(id) ? Role.FOLLOWER : Role.LEARNER;
    return new Report(
        id.toString(),
        id.equals(led) ? Role.LEADER : follows,
        Optional.of(led.toString()),
        OptionalLong.of(term),
        Optional.of(membership),
        OptionalLong.empty(),
        "");
  }

  void perform(Action action, Ledger ledger) {
    Route route = ledger.wiring().route();
    if (action instanceof Action.Add add) {
      configuration.put(add.member(), new Entry(false, route));
    } else if (action instanceof Action.Promote promote) {
      configuration.put(promote.member(), new Entry(true, route));
    } else if (action instanceof Action.Readdress readdress) {
      configuration.computeIfPresent(
          readdress.member(), (id, old) -> new Entry(old.voter(), route));
    } else if (action instanceof Action.Remove remove) {
      configuration.remove(remove.member());
    } else if (action instanceof Action.HandOver handOver) {
      lead(handOver.member());
    } else if (action instanceof Action.DeleteClaims delete) {
      disks.remove(delete.member());
      down.remove(delete.member());
    } else if (action instanceof Action.DeletePod delete) {
      pods.remove(delete.member());
      down.remove(delete.member());
    }
    elect();
  }

  /** Does what Kubernetes and the engine do unasked. Returns whether a pod came or went. */
  boolean catchUp(Ledger ledger) {
    Layout layout = Layout.of(ledger);
    boolean changed = pods.keySet().removeIf(id -> id.value() > layout.pods());
    for (Seat seat : ledger.seats()) {
      MemberId id = seat.id();
      if (seat.mayStart() && !ledger.asleep() && !pods.containsKey(id) && !down.contains(id)) {
        pods.put(id, running("pod-" + ++made, layout.revision()));
        if (disks.getOrDefault(id, Disk.NONE).claimUids().isEmpty()) {
          disks.put(id, new Disk(Set.of("claim-" + made), false, true));
        }
        changed = true;
      }
      if (seat.phase() == Seat.Phase.FOUNDING
          || (seat.phase() == Seat.Phase.JOINED && traits.joining() == Traits.Joining.UNAIDED)) {
        configuration.put(id, new Entry(true, ledger.wiring().route()));
      }
    }
    elect();
    return changed;
  }

  private void elect() {
    List<MemberId> serving = servingVoters();
    if (tolerates() < 0) {
      leader = Optional.empty();
    } else if (leader.filter(serving::contains).isEmpty()) {
      lead(serving.get(serving.size() - 1));
    }
  }

  private void lead(MemberId id) {
    leader = Optional.of(id);
    term++;
  }

  private List<MemberId> servingVoters() {
    return configuration.entrySet().stream()
        .filter(entry -> entry.getValue().voter())
        .map(Map.Entry::getKey)
        .filter(this::serves)
        .toList();
  }

  private boolean serves(MemberId id) {
    return pods.containsKey(id) && !down.contains(id);
  }

  private static PodState running(String uid, String revision) {
    return new PodState(uid, revision, PodState.Life.PRESENT, FOR_AGES, FOR_AGES, Optional.empty());
  }
}
