package dev.elected.cluster.model;

import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Engine;
import dev.elected.engine.all.Engines;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Where clients find a cluster.
 *
 * @param engineName as in the spec
 * @param suffix the Kubernetes cluster's domain with a dot before it, or empty
 * @param members a leaving member is dropped before its removal, and a joiner is listed only once
 *     it votes. A move changes nothing here
 */
public record ClientAddresses(
    String engineName,
    ClusterAddresses addresses,
    String suffix,
    List<MemberId> members,
    boolean offersTls) {

  public static ClientAddresses of(ClusterSnapshot snapshot, ClusterRecord record, String domain) {
    return new ClientAddresses(
        snapshot.engine().name(),
        record.addresses(snapshot.names()),
        domain.isEmpty() ? "" : "." + domain,
        listed(snapshot, record),
        record.offersTls());
  }

  /** Clients that must know the leader's name beforehand are told of the spare too. */
  private static List<MemberId> listed(ClusterSnapshot snapshot, ClusterRecord record) {
    Ledger ledger = record.ledger();
    if (ledger.isMigrating()) {
      List<MemberId> voters = ledger.ids(state -> state.runsHere() && state.votes());
      return voters.isEmpty() ? List.of(ledger.firstId()) : voters;
    }
    if (ledger.spare().filter(MemberState::votes).isEmpty()
        || snapshot.engine().precreatedServices() > 0) {
      return ledger.ids(MemberState::votes);
    }
    return ClusterRecord.membersOf(record.acceptedSpec().orElse(snapshot.spec())).ids();
  }

  public Engine engine() {
    return Engines.named(engineName);
  }

  public ClientAddresses withMembers(List<MemberId> others) {
    return new ClientAddresses(engineName, addresses, suffix, others, offersTls);
  }

  /** The connection string. */
  public String endpoints() {
    return offersTls ? tlsEndpoints() : join(engine()::endpoint);
  }

  public String tlsEndpoints() {
    return join(engine()::secureEndpoint);
  }

  /** The Service for clients. */
  public String service() {
    return addresses.service() + suffix;
  }

  private String join(UnaryOperator<String> endpoint) {
    return members.stream()
        .map(id -> endpoint.apply(addresses.host(id) + suffix))
        .collect(Collectors.joining(","));
  }
}
