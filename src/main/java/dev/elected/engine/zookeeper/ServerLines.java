package dev.elected.engine.zookeeper;

import static dev.elected.engine.zookeeper.FourLetterWords.field;

import dev.elected.engine.ClusterAddresses;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Role;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes the list of servers that is ZooKeeper's configuration. */
record ServerLines(ClusterAddresses addresses, PeerRoute route, List<OldMember> oldMembers) {
  /** The ID, the host, and the rest. */
  static final Pattern SERVER = Pattern.compile("(?m)^server\\.(\\d+)=(\\[.*?]|[^:\\n]*):(.*)$");

  /** For a server in a quorum, from its answer to {@code srvr}, its ID and its configuration. */
  MemberStatus status(String state, String self, String config) {
    String version = field(config, "version=");
    if (version.isEmpty()) {
      return MemberStatus.NOT_SERVING;
    }
    Membership held = membership(config, Long.parseUnsignedLong(version, 16));
    boolean leads = field(state, "Mode: ").equals("leader");
    // A joiner and a removed server both call themselves followers.
    boolean votes =
        held.peers().values().stream()
            .anyMatch(peer -> peer.voter() && peer.engineId().equals(self));
    // A follower reports the epoch of its last write, so only the leader knows the current one.
    long epoch = Long.parseUnsignedLong(field(state, "Zxid: 0x"), 16) >>> 32;
    return new MemberStatus(
        self,
        leads ? Role.LEADER : votes ? Role.FOLLOWER : Role.LEARNER,
        Optional.empty(),
        leads ? OptionalLong.of(epoch) : OptionalLong.empty(),
        Optional.of(held),
        OptionalLong.empty(), // a server says "follower" only once it has caught up
        field(state, "Zookeeper version: "),
        Set.of());
  }

  private Membership membership(String config, long version) {
    Map<MemberId, Membership.Peer> peers = new HashMap<>();
    Set<String> strangers = new HashSet<>();
    for (Matcher line = SERVER.matcher(config); line.find(); ) {
      String whole = line.group();
      Optional<MemberId> own =
          addresses.memberAt(line.group(2)).filter(id -> whole.startsWith("server." + id + "="));
      var peer =
          new Membership.Peer(
              line.group(1),
              line.group(3).contains(":participant"),
              own.isPresent() && line.group(3).contains(";") != (route == PeerRoute.PLAIN));
      own.or(() -> OldMember.at(whole, oldMembers))
          .ifPresentOrElse(id -> peers.put(id, peer), () -> strangers.add(whole));
    }
    return new Membership(peers, strangers, OptionalLong.of(version), false);
  }

  /** An old member's line stays as it is, since any change to a leader's ends its term. */
  String of(MemberId id) {
    return oldMembers.stream()
        .filter(old -> old.id().equals(id))
        .findFirst()
        .map(OldMember::address)
        .orElseGet(() -> ZooKeeper.serverLine(addresses, id, route));
  }
}
