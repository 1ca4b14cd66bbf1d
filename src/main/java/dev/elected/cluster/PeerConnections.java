package dev.elected.cluster;

import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Has the members reconnect whenever one answers at a new pod address. A connection through a
 * Service stays with the pod that it first reached. If that pod lost power, nothing closes the
 * connection, and TCP takes a quarter of an hour to give it up.
 */
final class PeerConnections {
  private static final Logger LOG = Logger.getLogger(PeerConnections.class);
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(10);

  /** {@link MemberClient#reconnect}. */
  interface Reconnector {
    boolean reconnect(int members) throws IOException;
  }

  /** It has the ID too, because one member can get the address that another had. */
  record Endpoint(MemberId id, String address) {}

  /** A member that answers. */
  record AnsweringMember(Phase phase, Reconnector client) {}

  /** The endpoints that answered when a member was last told to reconnect. */
  private record Reconnection(Set<Endpoint> endpoints, Instant repeatAt) {}

  private final Map<Endpoint, Reconnection> latest = new ConcurrentHashMap<>();
  private final Executor background;

  /** No pass waits, since a member takes seconds over each peer that is down. */
  PeerConnections(Executor background) {
    this.background = background;
  }

  void refresh(ObservedCluster observed, Function<MemberId, MemberClient> clients) {
    if (!observed.snapshot().engine().keepsDeadConnections()) {
      return;
    }
    Map<Endpoint, AnsweringMember> answering = new HashMap<>();
    for (MemberState state : observed.seen().ledger().members()) {
      if (state.needsPod() && observed.seen().member(state.id()).status().isPresent()) {
        Pod pod = observed.snapshot().inventory().pod(state.id()).orElseThrow();
        answering.put(
            new Endpoint(state.id(), pod.getStatus().getPodIP()),
            new AnsweringMember(state.phase(), clients.apply(state.id())::reconnect));
      }
    }
    refresh(answering, observed.snapshot().now());
  }

  /** Each member is asked until it reaches all that answer and stay, joiners too. */
  void refresh(Map<Endpoint, AnsweringMember> answering, Instant now) {
    Set<Endpoint> endpoints = Set.copyOf(answering.keySet());
    int staying =
        (int) answering.values().stream().filter(peer -> peer.phase() != Phase.LEAVING).count();
    latest.keySet().retainAll(endpoints);
    answering.forEach(
        (endpoint, peer) -> {
          Reconnection last = latest.get(endpoint);
          if (last != null
              && last.endpoints().containsAll(endpoints)
              && now.isBefore(last.repeatAt())) {
            return;
          }
          latest.put(endpoint, new Reconnection(endpoints, Instant.MAX));
          // A joiner has no list of members yet, and one that has left keeps an old one.
          int members =
              peer.phase() == Phase.JOINING || peer.phase() == Phase.LEAVING ? 0 : staying;
          background.execute(
              () -> {
                if (!reconnects(endpoint, peer.client(), members)) {
                  latest.put(endpoint, new Reconnection(endpoints, now.plus(BETWEEN_TRIES)));
                }
              });
        });
  }

  private static boolean reconnects(Endpoint endpoint, Reconnector member, int members) {
    try {
      return member.reconnect(members);
    } catch (IOException e) {
      LOG.infof(
          "The member at %s did not reconnect, and is asked again: %s",
          endpoint.address(), e.getMessage());
      return false;
    }
  }
}
