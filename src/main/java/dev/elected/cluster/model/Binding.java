package dev.elected.cluster.model;

import dev.elected.api.cluster.ClusterLabels;
import dev.elected.connect.ConnectionSecret;
import dev.elected.engine.Login;
import dev.elected.engine.LoginProvider;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the Secret of a login holds, under the keys of the Service Binding specification.
 *
 * @param tls the CA and the certificate that logs nobody in; empty until every member takes TLS
 */
public record Binding(ClientAddresses addresses, Map<String, String> tls) {

  public static Binding of(ClientAddresses addresses, ClusterRecord record, ClusterKeys keys) {
    return new Binding(
        addresses, record.ledger().tlsPhase().offersTls() ? keys.forClients() : Map.of());
  }

  /** While the certificates that belong in it are not to be had, Secrets are left as they are. */
  public static boolean isComplete(ClusterRecord record, ClusterKeys keys) {
    return keys.certificates().isPresent() || !record.ledger().tlsPhase().offersTls();
  }

  public LoginProvider provider() {
    return addresses.engine().loginProvider().orElseThrow();
  }

  public Map<String, String> entries(Login login) {
    Map<String, String> entries = new TreeMap<>(tls);
    entries.putAll(provider().clientEntries(login, addresses.endpoints()));
    entries.put("type", addresses.engineName());
    entries.put("provider", ClusterLabels.OPERATOR);
    entries.put("host", addresses.service());
    entries.put("port", Integer.toString(addresses.engine().clientPort()));
    entries.put("endpoints", addresses.endpoints());
    entries.put("username", login.username());
    entries.put("path", login.path());
    if (!tls.isEmpty()) {
      entries.put(ConnectionSecret.TLS_ENDPOINTS, addresses.tlsEndpoints());
    }
    if (!login.password().isEmpty()) {
      entries.put(Passwords.KEY, login.password());
    }
    return entries;
  }

  @Override
  public String toString() {
    return "Binding";
  }
}
