package dev.elected.cluster.observe;

import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.PodStates;
import dev.elected.connect.ClientTls;
import dev.elected.engine.MemberClient;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;

/**
 * Holds the full DNS names back from clients until the members' certificates have them. A running
 * member takes up a reissued certificate within a minute or two.
 */
record DomainCheck(String domain) {

  /** The domain that clients may be told; empty if none. */
  String published(ClusterSnapshot snapshot, ClusterRecord record, ClusterKeys keys) {
    String told = snapshot.status().endpoints();
    return domain.isEmpty()
            || told == null
            || told.contains(".svc." + domain + ":")
            || snapshot.pods().stream()
                .filter(
                    pod ->
                        record
                            .revisionOf(pod)
                            .filter(own -> own.encryption().takesTls())
                            .isPresent())
                .allMatch(pod -> showsFullName(pod, snapshot, record, keys))
        ? domain
        : "";
  }

  private boolean showsFullName(
      Pod pod, ClusterSnapshot snapshot, ClusterRecord record, ClusterKeys keys) {
    Optional<String> address = PodStates.address(pod, snapshot.engine());
    Optional<ClientTls> tls = ClientTls.of(keys.forClients());
    if (address.isEmpty() || tls.isEmpty() || !Readiness.isPodReady(pod)) {
      return false;
    }
    int deadline = (int) MemberClient.OBSERVE_DEADLINE.toMillis();
    String name = record.addresses(snapshot.names()).service() + "." + domain;
    try (var plain = new Socket()) {
      plain.connect(new InetSocketAddress(address.get(), snapshot.engine().clientPort()), deadline);
      plain.setSoTimeout(deadline);
      ClientTls.over(plain, tls.get().context(), name).startHandshake();
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }
}
