package dev.elected.cluster;

import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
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

  /** The addresses that answered when a member was last told to reconnect. */
  private record Reconnection(Set<String> addresses, Instant repeatAt) {}

  private final Map<String, Reconnection> latest = new ConcurrentHashMap<>();
  private final Executor background;

  /** No pass waits, since a member takes seconds over each peer that is down. */
  PeerConnections(Executor background) {
    this.background = background;
  }

  void refresh(ObservedCluster observed, Function<MemberId, MemberClient> clients) {
    if (!observed.snapshot().engine().keepsDeadConnections()) {
      return;
    }
    List<ObservedMember> joining =
        observed.seen().membersWhere(state -> state.phase() == MemberState.Phase.JOINING);
    Map<String, Reconnector> answering = new HashMap<>();
    for (ObservedMember member : observed.seen().expected()) {
      if (member.status().isPresent()) {
        Pod pod = observed.snapshot().inventory().pod(member.id()).orElseThrow();
        MemberClient client = clients.apply(member.id());
        // A joiner knows no peers yet.
        answering.put(
            pod.getStatus().getPodIP(),
            joining.contains(member) ? members -> client.reconnect(0) : client::reconnect);
      }
    }
    refresh(answering, observed.snapshot().now());
  }

  /** {@code answering} is by address. Each is asked until it reaches them all, joiners too. */
  void refresh(Map<String, Reconnector> answering, Instant now) {
    Set<String> addresses = Set.copyOf(answering.keySet());
    latest.keySet().retainAll(addresses);
    answering.forEach(
        (address, member) -> {
          Reconnection last = latest.get(address);
          if (last != null
              && last.addresses().containsAll(addresses)
              && now.isBefore(last.repeatAt())) {
            return;
          }
          latest.put(address, new Reconnection(addresses, Instant.MAX));
          background.execute(
              () -> {
                if (!reconnects(address, member, addresses.size())) {
                  latest.put(address, new Reconnection(addresses, now.plus(BETWEEN_TRIES)));
                }
              });
        });
  }

  private static boolean reconnects(String address, Reconnector member, int members) {
    try {
      return member.reconnect(members);
    } catch (IOException e) {
      LOG.infof(
          "The member at %s did not reconnect, and is asked again: %s", address, e.getMessage());
      return false;
    }
  }
}
