package dev.elected.quorum.migration;

import dev.elected.quorum.Observation;
import dev.elected.quorum.SourceState;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.member.Disk;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.member.Role;
import dev.elected.quorum.migration.Node.Pod;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The two StatefulSets and the kubelets, and what the operator sees of them and of the servers. */
final class Platform {
  final Servers servers;
  final int oldSize;
  long now;
  boolean fenced;
  int oldReplicas;
  Layout layout;

  /** The old pods remove their members as they stop, as the older etcd charts do. */
  boolean leavesOnStop;

  private final boolean etcd;
  private final Random random;
  private int uids;

  Platform(boolean etcd, int oldSize, Random random) {
    this.etcd = etcd;
    this.oldSize = oldSize;
    this.random = random;
    this.oldReplicas = oldSize;
    this.servers = new Servers(etcd, oldSize, random);
  }

  void tick() {
    now++;
    if (layout != null) {
      layout.pods().ids().forEach(id -> servers.node(id.value()));
    }
    List.copyOf(servers.nodes.values()).forEach(this::tick);
    servers.tick();
  }

  private void tick(Node node) {
    var id = new MemberId(node.id);
    boolean wanted = node.old ? node.id <= oldReplicas : layout.pods().includes(id);
    if (node.pod == Pod.TERMINATING) {
      node.stop();
      node.pod = random.nextBoolean() ? Pod.NONE : node.pod;
    } else if (node.pod == Pod.NONE && wanted) {
      node.pod = node.old && fenced ? Pod.HELD : Pod.PRESENT;
      node.podUid = ++uids;
      node.claimUid = node.claimUid == 0 && !node.old ? ++uids : node.claimUid;
    } else if (node.pod != Pod.NONE && !wanted) {
      delete(node);
    } else if (node.pod == Pod.PRESENT && !node.running && now >= node.downUntil) {
      Layout.Boot boot = node.old ? Layout.Boot.JOIN : layout.boots().get(id);
      if (boot == Layout.Boot.JOIN || (boot != null && node.hasData)) {
        servers.start(node, now);
      }
    }
  }

  void delete(Node node) {
    if (node.old && leavesOnStop && node.leader != null) {
      servers.change(node.leader, node.id, false, false);
    }
    node.pod = node.pod == Pod.HELD || node.pod == Pod.NONE ? Pod.NONE : Pod.TERMINATING;
  }

  Observation observe(Ledger ledger, long lastTerm) {
    Map<MemberId, ObservedMember> members = new TreeMap<>();
    Set<MemberId> held = new HashSet<>();
    for (Node node : servers.nodes.values()) {
      var id = new MemberId(node.id);
      Disk disk =
          node.claimUid == 0
              ? Disk.NONE
              : new Disk(Set.of("" + node.claimUid), false, node.hasData, false, Optional.empty());
      members.put(id, new ObservedMember(id, podOf(node), disk, statusOf(node), Duration.ZERO, ""));
      if (node.pod == Pod.HELD) {
        held.add(id);
      }
    }
    boolean gone =
        oldReplicas == 0
            && servers.nodes.values().stream().noneMatch(node -> node.old && node.pod != Pod.NONE);
    return new Observation(ledger, members, lastTerm, Duration.ZERO)
        .beside(
            new SourceState(
                Optional.empty(), fenced, held, Set.of(), /* namesSettled= */ true, gone));
  }

  private Optional<PodState> podOf(Node node) {
    Optional<Duration> running =
        Optional.of(Duration.ofSeconds(now - node.startedAt)).filter(unused -> node.running);
    return Optional.of(
            new PodState(
                "" + node.podUid,
                node.old ? "" : MigrationHistory.REVISION,
                node.pod == Pod.TERMINATING ? PodState.Life.TERMINATING : PodState.Life.PRESENT,
                running,
                running.filter(
                    unused -> node.leader != null && node.config.voters().contains(node.id)),
                Optional.empty(),
                PodState.Location.NOWHERE))
        .filter(unused -> node.pod != Pod.NONE);
  }

  private Optional<MemberStatus> statusOf(Node node) {
    if (node.leader == null) {
      return Optional.of(MemberStatus.NOT_SERVING).filter(unused -> node.running);
    }
    Map<MemberId, Membership.Peer> peers = new HashMap<>();
    Stream.concat(node.config.voters().stream(), node.config.learners().stream())
        .forEach(
            id ->
                peers.put(
                    new MemberId(id),
                    new Membership.Peer("" + id, node.config.voters().contains(id), false)));
    Role following = node.config.voters().contains(node.id) ? Role.FOLLOWER : Role.LEARNER;
    return Optional.of(
        new MemberStatus(
            "" + node.id,
            node.leads() ? Role.LEADER : following,
            Optional.of("" + node.leader.id).filter(unused -> etcd),
            etcd || node.leads() ? OptionalLong.of(node.epoch) : OptionalLong.empty(),
            Optional.of(
                new Membership(
                    peers,
                    Set.of(),
                    etcd ? OptionalLong.empty() : OptionalLong.of(node.config.version()),
                    false)),
            OptionalLong.empty(),
            "",
            Set.of()));
  }
}
