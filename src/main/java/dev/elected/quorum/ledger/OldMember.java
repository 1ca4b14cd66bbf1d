package dev.elected.quorum.ledger;

import dev.elected.quorum.member.MemberId;
import java.util.List;
import java.util.Optional;

/**
 * A member of the cluster that is taken over, as it reported itself.
 *
 * @param host where its peers reach it
 * @param address its entry in the engine's configuration, word for word
 * @param serverName a name in its certificate; empty if the operator reaches it in plaintext
 */
public record OldMember(
    MemberId id, String podName, String host, String address, String serverName) {

  /** The one that has that entry. */
  public static Optional<MemberId> at(String address, List<OldMember> all) {
    return all.stream().filter(old -> old.address.equals(address)).findFirst().map(OldMember::id);
  }
}
