package dev.elected.quorum.member;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The committed configuration, as one member holds it.
 *
 * @param foreignPeers addresses in it that are no member's
 * @param version absent where the engine has none
 * @param pending a change is proposed and not yet committed
 */
public record Membership(
    Map<MemberId, Peer> peers, Set<String> foreignPeers, OptionalLong version, boolean pending) {

  /**
   * An entry of the configuration, with the name that the engine itself has for it.
   *
   * @param misaddressed its address is not on the route that the ledger calls for
   */
  public record Peer(String engineId, boolean voter, boolean misaddressed) {}

  public static int majorityOf(int voters) {
    return voters / 2 + 1;
  }

  public List<MemberId> voters() {
    return peers.keySet().stream().filter(this::isVoter).sorted().toList();
  }

  public boolean isVoter(MemberId id) {
    Peer peer = peers.get(id);
    return peer != null && peer.voter();
  }

  public boolean holds(MemberId id) {
    return peers.containsKey(id);
  }

  public Optional<String> engineId(MemberId id) {
    return Optional.ofNullable(peers.get(id)).map(Peer::engineId);
  }

  public List<MemberId> misaddressed() {
    return peers.entrySet().stream()
        .filter(peer -> peer.getValue().misaddressed())
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }
}
