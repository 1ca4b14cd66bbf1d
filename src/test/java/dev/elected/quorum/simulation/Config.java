package dev.elected.quorum.simulation;

import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Membership.Peer;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/** One version of the membership. */
record Config(long version, Map<MemberId, Peer> peers, Map<MemberId, PeerRoute> routes) {
  Config restated() {
    return new Config(version + 1, peers, routes);
  }

  Config with(MemberId id, PeerRoute route) {
    Map<MemberId, PeerRoute> next = new TreeMap<>(routes);
    next.put(id, route);
    return new Config(version + 1, peers, next);
  }

  /** As a client that expects that route reports them. */
  Map<MemberId, Peer> peersAgainst(PeerRoute expected) {
    Map<MemberId, Peer> seen = new TreeMap<>(peers);
    seen.replaceAll(
        (id, peer) ->
            routes.get(id) == expected ? peer : new Peer(peer.engineId(), peer.voter(), true));
    return seen;
  }

  Config with(MemberId id, String engineId, boolean voter, PeerRoute route) {
    Map<MemberId, Peer> next = new TreeMap<>(peers);
    next.put(id, new Peer(engineId, voter, false));
    return new Config(version, next, routes)
        .with(id, peers.containsKey(id) ? routes.get(id) : route);
  }

  Config without(MemberId id) {
    Map<MemberId, Peer> next = new TreeMap<>(peers);
    next.remove(id);
    return new Config(version + 1, next, routes);
  }

  boolean lists(MemberId id, Data data) {
    return data != null && peers.containsKey(id) && peers.get(id).engineId().equals(data.engineId);
  }

  boolean lists(Server server) {
    return lists(server.id, server.data);
  }

  boolean hasVoter(Server server) {
    return lists(server) && peers.get(server.id).voter();
  }

  int voters() {
    return (int) peers.values().stream().filter(Peer::voter).count();
  }

  boolean hasMajorityIn(Collection<Server> servers) {
    return servers.stream().filter(this::hasVoter).map(server -> server.id).distinct().count()
        > voters() / 2;
  }
}
