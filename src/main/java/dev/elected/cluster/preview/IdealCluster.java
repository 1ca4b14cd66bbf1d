package dev.elected.cluster.preview;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.cluster.ClusterStatus;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.PodStates;
import dev.elected.quorum.Action;
import dev.elected.quorum.Capabilities;
import dev.elected.quorum.Observation;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.Disk;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.Placement;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.member.Role;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  private final Capabilities capabilities;
  private final Map<MemberId, PodState> pods = new TreeMap<>();
  private final Map<MemberId, Disk> disks = new TreeMap<>();
  private final Map<MemberId, ConfigEntry> configuration = new TreeMap<>();
  private final Set<MemberId> down = new HashSet<>();
  private final Map<MemberId, Disk> firstDisks = new TreeMap<>();
  private Optional<MemberId> leader;
  private long term;
  private int made;

  private record ConfigEntry(boolean voter, PeerRoute route) {}

  IdealCluster(ClusterSnapshot snapshot, Ledger ledger) {
    ClusterStatus status = snapshot.status();
    capabilities = snapshot.engine().capabilities();
    leader = Optional.ofNullable(status.leader()).map(led -> new MemberId(led.id()));
    term = requireNonNullElse(status.term(), 0L);
    for (MemberState state : ledger.members()) {
      MemberId id = state.id();
      boolean voter = state.votes() || state.phase() == MemberState.Phase.LEAVING;
      if (voter || (state.mayStart() && capabilities.joining() == Capabilities.Joining.ANNOUNCED)) {
        configuration.put(id, new ConfigEntry(voter, ledger.tlsPhase().route()));
      }
      boolean silent =
          status.members().stream()
              .anyMatch(one -> one.id() == id.value() && one.role().equals("Unknown"));
      boolean restarting = ledger.restartOf(id).isPresent();
      Optional<PodState> pod =
          snapshot
              .inventory()
              .pod(id)
              .map(found -> PodStates.read(found, snapshot.engine(), Instant.now()));
      boolean broken = pod.flatMap(PodState::fault).isPresent();
      if (silent && (broken || (state.requiresData() && !ledger.hibernated() && !restarting))) {
        down.add(id);
        pod.ifPresent(own -> pods.put(id, own));
      } else {
        pod.filter(own -> !own.terminating())
            .ifPresent(own -> pods.put(id, running(own.uid(), own.revision(), own.location())));
      }
      disks.put(id, snapshot.inventory().disk(id, ledger));
    }
    firstDisks.putAll(disks);
  }

  int voters() {
    return (int) configuration.values().stream().filter(ConfigEntry::voter).count();
  }

  int tolerates() {
    return servingVoters().size() - Membership.majorityOf(voters());
  }

  /** A disk that is made here is as the spec says. */
  Observation observe(EffectiveSpec effective) {
    Map<MemberId, String> misfits = new TreeMap<>(effective.misfits());
    misfits.keySet().removeIf(id -> !Objects.equals(disks.get(id), firstDisks.get(id)));
    return observe(effective.record().ledger()).withMisfits(misfits);
  }

  Observation observe(Ledger ledger) {
    Map<MemberId, Membership.Peer> peers = new HashMap<>();
    configuration.forEach(
        (id, entry) ->
            peers.put(
                id,
                new Membership.Peer(
                    id.toString(), entry.voter(), entry.route() != ledger.tlsPhase().route())));
    var membership = new Membership(peers, Set.of(), OptionalLong.empty(), false);
    Map<MemberId, ObservedMember> members = new TreeMap<>();
    disks.forEach(
        (id, disk) -> {
          var status = leader.filter(unused -> serves(id)).map(led -> status(id, led, membership));
          var pod = Optional.ofNullable(pods.get(id));
          Duration downFor = down.contains(id) ? OUTAGE : Duration.ZERO;
          members.put(id, new ObservedMember(id, pod, disk, status, downFor, ""));
        });
    return new Observation(ledger, members, term, Duration.ZERO);
  }

  private MemberStatus status(MemberId id, MemberId led, Membership membership) {
    Role follows = membership.isVoter(id) ? Role.FOLLOWER : Role.LEARNER;
    return new MemberStatus(
        id.toString(),
        id.equals(led) ? Role.LEADER : follows,
        Optional.of(led.toString()),
        OptionalLong.of(term),
        Optional.of(membership),
        OptionalLong.empty(),
        "",
        Set.of());
  }

  void perform(Action action, Ledger ledger) {
    PeerRoute route = ledger.tlsPhase().route();
    if (action instanceof Action.Add add) {
      configuration.put(add.member(), new ConfigEntry(false, route));
    } else if (action instanceof Action.Promote promote) {
      configuration.put(promote.member(), new ConfigEntry(true, route));
    } else if (action instanceof Action.Readdress readdress) {
      configuration.computeIfPresent(
          readdress.member(), (id, old) -> new ConfigEntry(old.voter(), route));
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
  boolean catchUp(Ledger ledger, Optional<Placement> placement) {
    Layout layout = Layout.of(ledger);
    boolean changed = pods.keySet().removeIf(id -> !layout.pods().includes(id));
    for (MemberState state : ledger.members()) {
      MemberId id = state.id();
      if (state.mayStart() && !ledger.hibernated() && !pods.containsKey(id) && !down.contains(id)) {
        String node = placement.flatMap(Placement::node).orElse("");
        var location =
            new PodState.Location(
                node,
                "",
                Optional.empty(),
                Optional.empty(),
                layout.logDisks().inTemplate() || layout.logDisks().includes(id));
        pods.put(id, running("pod-" + ++made, layout.revision(), location));
        if (disks.getOrDefault(id, Disk.NONE).claimUids().isEmpty()) {
          disks.put(id, new Disk(Set.of("claim-" + made), false, true));
        }
        changed = true;
      }
      Disk disk = disks.getOrDefault(id, Disk.NONE);
      if (state.mayStart() && disk.claimUids().size() == 1 && ledger.hasProvenLogDisk()) {
        Disk withLog =
            new Disk(Set.of(disk.claimUids().iterator().next(), "log"), disk.deleted(), true);
        firstDisks.replace(id, disk, withLog);
        disks.put(id, withLog);
      }
      if (state.phase() == MemberState.Phase.FOUNDING
          || (state.phase() == MemberState.Phase.JOINED
              && capabilities.joining() == Capabilities.Joining.UNAIDED)) {
        configuration.put(id, new ConfigEntry(true, ledger.tlsPhase().route()));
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

  private static PodState running(String uid, String revision, PodState.Location location) {
    return new PodState(
        uid, revision, PodState.Life.PRESENT, FOR_AGES, FOR_AGES, Optional.empty(), location);
  }
}
