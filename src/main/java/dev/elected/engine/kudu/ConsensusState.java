package dev.elected.engine.kudu;

import dev.elected.connect.Proto;
import dev.elected.engine.ClusterAddresses;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Role;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * One master's view of the catalog's Raft group.
 *
 * @param leader a UUID, or empty
 */
record ConsensusState(long term, String leader, Membership membership) {
  private static final int VOTER = 1;
  private static final long FIRST_CONFIG = -1;

  /** Reads a {@code ConsensusStatePB} of {@code kudu/consensus/metadata.proto}. */
  static ConsensusState read(Proto state, ClusterAddresses addresses) throws IOException {
    Proto committed = state.message(3);
    Map<MemberId, Membership.Peer> peers = new HashMap<>();
    Set<String> strangers = new HashSet<>();
    for (Proto entry : committed.messages(3)) {
      var peer = new Membership.Peer(entry.text(1), entry.number(2) == VOTER, false);
      Proto address = entry.message(3);
      Optional<MemberId> id =
          addresses.memberAt(address.text(1)).filter(unused -> address.number(2) == Kudu.RPC);
      if (id.isEmpty() || peers.putIfAbsent(id.get(), peer) != null) {
        strangers.add("%s (%s:%d)".formatted(peer.engineId(), address.text(1), address.number(2)));
      }
    }
    var membership =
        new Membership(peers, strangers, OptionalLong.of(committed.number(1)), state.has(4));
    return new ConsensusState(state.number(1), state.text(2), membership);
  }

  Role roleOf(String uuid) {
    if (leader.isEmpty() || isJoinersDraft()) {
      return Role.UNKNOWN;
    }
    return membership.peers().values().stream()
        .filter(peer -> peer.engineId().equals(uuid))
        .map(
            peer ->
                !peer.voter() ? Role.LEARNER : uuid.equals(leader) ? Role.LEADER : Role.FOLLOWER)
        .findFirst()
        .orElse(Role.UNKNOWN);
  }

  /**
   * Until it has copied the catalog, a joiner holds a configuration that it made up from its list
   * of addresses. The cluster's own first configuration is that of its one founder.
   */
  private boolean isJoinersDraft() {
    return membership.version().orElseThrow() == FIRST_CONFIG && membership.peers().size() > 1;
  }
}
