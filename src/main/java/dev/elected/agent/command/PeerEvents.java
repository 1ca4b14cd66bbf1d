package dev.elected.agent.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.RosterEntry;
import dev.elected.support.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a controller has been told of its peers. Events are the difference from that, so a slow
 * reader costs no memory and still ends up with the truth.
 */
final class PeerEvents {
  /** A member whose pod has an address. */
  record PeerState(RosterEntry member, String host, int restarts) {
    ObjectNode json() {
      return Json.object().put("id", member.id()).put("podName", member.name()).put("host", host);
    }
  }

  private final Map<Integer, RosterEntry> left = new HashMap<>();
  private Map<Integer, PeerState> told;

  PeerEvents(Map<Integer, PeerState> snapshot) {
    told = snapshot;
  }

  static Map<Integer, PeerState> peers(List<RosterEntry> roster, List<GroupPod> pods) {
    Map<String, GroupPod> byIdentity = new HashMap<>();
    pods.stream().filter(GroupPod::addressable).forEach(pod -> byIdentity.put(pod.identity(), pod));
    Map<Integer, PeerState> peers = new TreeMap<>();
    for (RosterEntry member : roster) {
      GroupPod pod = byIdentity.get(member.identity());
      if (pod != null) {
        peers.put(member.id(), new PeerState(member, pod.address(), pod.restarts()));
      }
    }
    return peers;
  }

  List<ObjectNode> next(Map<Integer, PeerState> now) {
    List<ObjectNode> events = new ArrayList<>();
    told.forEach(
        (id, old) -> {
          PeerState current = now.get(id);
          if (current == null || !current.member.name().equals(old.member.name())) {
            events.add(event("left", old));
            left.put(id, old.member);
          }
        });
    now.forEach(
        (id, peer) -> {
          RosterEntry earlier = left.remove(id);
          PeerState old = told.get(id);
          if (!peer.equals(old)) {
            RosterEntry before = old == null ? earlier : old.member;
            boolean again = before != null && before.name().equals(peer.member.name());
            events.add(event(again ? "restarted" : "joined", peer));
          }
        });
    told = now;
    return events;
  }

  private static ObjectNode event(String type, PeerState peer) {
    return Json.object().put("type", type).set("peer", peer.json());
  }
}
