package dev.elected.engine;

import dev.elected.quorum.member.MemberId;
import java.util.Optional;

/**
 * Where a cluster lives.
 *
 * @param clusterId tells this cluster's data from that of an earlier one with the same name
 */
public record ClusterAddresses(String namespace, String name, String clusterId) {

  /** The name of the member's pod, and of its Service. */
  public String member(MemberId id) {
    return name + "-" + id;
  }

  /** It has no cluster domain, so it resolves under any. */
  public String host(MemberId id) {
    return member(id) + "." + namespace + ".svc";
  }

  /** The name of the Service for clients, which every member's certificate has. */
  public String service() {
    return name + "." + namespace + ".svc";
  }

  /** The member with that host name, if there can be one. */
  public Optional<MemberId> memberAt(String host) {
    int end = host.indexOf('.');
    return end <= name.length()
        ? Optional.empty()
        : MemberId.parse(host.substring(name.length() + 1, end))
            .filter(id -> host(id).equals(host));
  }
}
