package dev.elected.quorum.simulation;

import dev.elected.quorum.Action;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Membership.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A replicated log with one membership change at a time. It makes only the checks that every engine
 * makes, so that the planner's own are what keep it safe.
 */
final class Consensus {
  private static final long BURST = 10_000;

  final Model model;
  final List<Server> running = new ArrayList<>();
  private final SplittableRandom random;
  private int engineIds;

  Config committed;
  Config pending;
  Server leader;
  long term;
  long acknowledged;
  long foundings;

  /** The next etcd joiner takes its ID from a voter that is replaying an old member list. */
  boolean handsOutOldId;

  Consensus(Model model, SplittableRandom random) {
    this.model = model;
    this.random = random;
  }

  /** Makes that disk the only voter's of a new cluster. */
  void rebootstrap(MemberId id, Data data, PeerRoute route) {
    committed =
        new Config(
            committed == null ? 1 : committed.version() + 1,
            Map.of(id, new Peer(data.engineId, true, false)),
            Map.of(id, route));
    data.logged = data.applied = committed;
    data.outlived = false;
    data.foundings = ++foundings;
    acknowledged = data.index;
    pending = null;
  }

  /** What a blank disk becomes, or null if the server cannot start on it. */
  Data format(MemberId id, Layout.Boot boot, MemberRange founders, PeerRoute route) {
    if (boot == Layout.Boot.FOUND) {
      Map<MemberId, Peer> peers = new TreeMap<>();
      founders
          .ids()
          .forEach(
              founder ->
                  peers.put(
                      founder,
                      new Peer(model.raft() ? "f" + founder : founder.toString(), true, false)));
      Config first =
          new Config(
              1,
              peers,
              peers.keySet().stream()
                  .collect(Collectors.toMap(founder -> founder, founder -> route)));
      committed = committed == null ? first : committed;
      return new Data(peers.get(id).engineId(), first);
    }
    return switch (model) {
      case ZOOKEEPER -> new Data(id.toString(), null);
      case KUDU -> committed.peers().containsKey(id) ? null : new Data(newEngineId(), null);
      case ETCD ->
          committed.peers().containsKey(id) && leader != null
              ? new Data(idFromMemberList(id), null)
              : null;
    };
  }

  private String idFromMemberList(MemberId id) {
    boolean old = handsOutOldId;
    handsOutOldId = false;
    return old ? "removed" + id : committed.peers().get(id).engineId();
  }

  private String newEngineId() {
    return "e" + ++engineIds;
  }

  void stop(Server server, boolean silently) {
    running.remove(server);
    if (leader == server) {
      leader = null;
    }
    if (!silently && !model.raft()) {
      running.forEach(other -> other.leader = other.leader == server ? null : other.leader);
    }
  }

  /** The server does whatever it would do next. */
  void advance(Server server) {
    if (server.defragmentingFor > 0) {
      server.defragmentingFor--;
    } else if (server.copyingFor > 0) {
      server.copyingFor -= leader == null ? 0 : 1;
    } else if (server == leader) {
      lead();
    } else if (leader != null && !leader.isolated && !server.isolated && admitted(server)) {
      follow(server, random.nextInt(4));
    } else if (server.leader != null && (server.leader != server || random.nextInt(3) == 0)) {
      server.leader = null;
    } else if (!server.isolated && (leader == null || leader.isolated)) {
      campaign(server);
    }
  }

  private boolean admitted(Server server) {
    if (model == Model.KUDU
        && server.joining
        && !committed.peers().containsKey(server.id)
        && !server.data.outlived) {
      propose(committed.with(server.id, server.data.engineId, false, PeerRoute.PLAIN));
    }
    return !model.raft() || committed.lists(server);
  }

  /** A Raft follower learns of the leader, the entries and their commit in turn. */
  private void follow(Server server, int reach) {
    server.missesVersion = server.data.term == term ? server.missesVersion : 0;
    server.leader = leader;
    server.joining = false;
    server.data.hash = server.data.logged == null ? leader.data.hash : server.data.hash;
    server.data.foundings = leader.data.foundings;
    server.data.term = term;
    if (!model.raft() || reach > 0 || server.data.logged == null) {
      server.data.index = leader.data.index;
      server.data.logged = leader.data.logged;
    }
    boolean applies =
        (reach > 1 || (!model.raft() && reach > 0))
            && server.data.logged.version() != server.missesVersion;
    if (applies || server.data.applied == null) {
      server.data.applied = server.data.logged;
    }
    if (model == Model.KUDU && reach > 1 && !committed.hasVoter(server)) {
      propose(committed.with(server.id, server.data.engineId, true, PeerRoute.PLAIN));
    }
  }

  private void lead() {
    if (random.nextInt(3) == 0) {
      leader.data.applied = leader.data.logged;
    }
    if (!committed.hasMajorityIn(reachable())) {
      if (random.nextInt(3) == 0) {
        stepDown();
      }
    } else if (pending != null && pending.hasMajorityIn(reachable())) {
      commit();
    } else {
      pending = null;
    }
  }

  private List<Server> reachable() {
    return leader.isolated
        ? List.of(leader)
        : running.stream()
            .filter(server -> !server.isolated && server.data.logged != null)
            .toList();
  }

  private void campaign(Server candidate) {
    Config config = candidate.data.logged;
    if (config == null || !config.hasVoter(candidate)) {
      return;
    }
    List<Server> granting =
        running.stream()
            .filter(
                voter ->
                    !voter.isolated
                        && voter.data.logged != null
                        && voter.data.index <= candidate.data.index)
            .toList();
    if (config.hasMajorityIn(granting)) {
      takeOffice(candidate, someMajority(granting, candidate, config, config));
    }
  }

  private void takeOffice(Server winner, List<Server> voters) {
    Violation.unless(winner.data.index >= acknowledged, "an acknowledged write is lost");
    Violation.unless(
        voters.stream().noneMatch(voter -> voter.data.outlived && committed.hasVoter(voter)),
        "a disk that outlived its membership votes");
    term++;
    leader = winner;
    pending = random.nextBoolean() ? pending : null;
    for (Server voter : voters) {
      voter.data.term = term;
      voter.leader = winner;
      if (!model.raft()) {
        follow(voter, 3);
      }
    }
  }

  /** The first server and just enough others, so that the rest fall behind. */
  private List<Server> someMajority(List<Server> servers, Server first, Config one, Config other) {
    List<Server> chosen = new ArrayList<>(List.of(first));
    int start = random.nextInt(servers.size());
    for (int i = 0;
        i < servers.size() && !(one.hasMajorityIn(chosen) && other.hasMajorityIn(chosen));
        i++) {
      Server next = servers.get((start + i) % servers.size());
      if (next != first && (one.hasVoter(next) || other.hasVoter(next))) {
        chosen.add(next);
      }
    }
    return chosen;
  }

  void write() {
    if (leader != null && committed.hasMajorityIn(reachable())) {
      append(BURST, committed);
    }
  }

  private void append(long entries, Config config) {
    List<Server> quorum = someMajority(reachable(), leader, committed, config);
    leader.data.index += entries;
    leader.data.logged = config;
    acknowledged = leader.data.index;
    quorum.stream()
        .filter(server -> server != leader)
        .forEach(
            server -> {
              server.leader = leader;
              server.data.term = term;
              server.data.index = acknowledged;
              server.data.logged = config;
            });
  }

  private void commit() {
    Config next = pending;
    pending = null;
    append(1, next);
    committed = next;
    leader.data.applied = next;
    if (!next.hasVoter(leader)) {
      stepDown();
    }
  }

  void stepDown() {
    if (leader != null) {
      leader.leader = null;
      leader = null;
    }
  }

  /** As when a person sends the members that are there already: only the version changes. */
  void restateConfig() {
    if (leader != null && model.versioned()) {
      propose(committed.restated());
    }
  }

  /** As when the server syncs while the next change commits. */
  void missNextChange(Server server) {
    if (model.capabilities.missesChanges() && committed != null) {
      server.missesVersion = committed.version() + 1;
    }
  }

  private void propose(Config next) {
    if (pending == null) {
      pending = next;
    }
  }

  /** A call from the operator, which may arrive long after it was planned. */
  void receive(Action action, Quorum planned, PeerRoute route) {
    Membership basis = planned.membership();
    if (leader == null
        || !leader.id.equals(planned.leader())
        || (model.versioned()
            && !(action instanceof Action.HandOver)
            && basis.version().getAsLong() != committed.version())) {
      return;
    }
    Predicate<MemberId> same =
        id ->
            committed.peers().containsKey(id)
                && basis.engineId(id).equals(Optional.of(committed.peers().get(id).engineId()));
    if (action instanceof Action.Add add) {
      if (!committed.peers().containsKey(add.member())
          && committed.voters() == committed.peers().size()) {
        propose(committed.with(add.member(), newEngineId(), false, route));
      }
    } else if (action instanceof Action.Promote promote) {
      if (!model.raft() || same.test(promote.member())) {
        proposeIfViable(
            committed.with(
                promote.member(),
                basis.engineId(promote.member()).orElse(promote.member().toString()),
                true,
                route));
      }
    } else if (action instanceof Action.Readdress move) {
      if (same.test(move.member())) {
        proposeIfViable(committed.with(move.member(), route));
      }
    } else if (action instanceof Action.Restate) {
      proposeIfViable(committed.restated());
    } else if (action instanceof Action.Remove remove) {
      if (same.test(remove.member())) {
        proposeIfViable(committed.without(remove.member()));
      }
    } else {
      handOver(action.member());
    }
  }

  private void proposeIfViable(Config next) {
    if (next.hasMajorityIn(reachable())) {
      propose(next);
    }
  }

  private void handOver(MemberId successor) {
    List<Server> servers = reachable();
    servers.stream()
        .filter(
            server ->
                server.id.equals(successor)
                    && committed.hasVoter(server)
                    && committed.hasMajorityIn(servers))
        .findFirst()
        .ifPresent(
            server -> {
              follow(server, 1);
              leader.leader = null;
              takeOffice(server, someMajority(servers, server, committed, committed));
            });
  }
}
