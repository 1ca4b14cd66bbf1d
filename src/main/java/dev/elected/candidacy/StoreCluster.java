package dev.elected.candidacy;

import dev.elected.connect.ConnectionSecret;
import dev.elected.connect.JsonApi;
import dev.elected.election.StoreException;
import dev.elected.election.StoreProvider;
import dev.elected.engine.all.Engines;
import dev.elected.kube.lite.ListWatch;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows the connection Secret of a cluster that is a store, through resizes and new certificates.
 */
final class StoreCluster implements AutoCloseable {
  final Set<String> groups = new HashSet<>();

  private final JsonApi kubernetes;
  private final String name;
  private final String list;
  private final ListWatch<ConnectionSecret> secret;
  private volatile @Nullable ConnectionSecret last;
  private final Map<String, StoreProvider.StoreClient> clientsByEngine = new HashMap<>();

  StoreCluster(JsonApi kubernetes, String namespace, String secretName) {
    this.kubernetes = kubernetes;
    this.name = secretName;
    this.list =
        "/api/v1/namespaces/" + namespace + "/secrets?fieldSelector=metadata.name%3D" + secretName;
    this.secret = new ListWatch<>(kubernetes, list, ConnectionSecret::in, () -> {});
  }

  /** The last one that was seen, so that neither an outage nor a deleted Secret takes it away. */
  ConnectionSecret connection() {
    ConnectionSecret known =
        secret
            .items()
            .flatMap(all -> all.stream().findFirst())
            .or(() -> Optional.ofNullable(last))
            .orElseGet(this::fetch);
    last = known;
    return known;
  }

  private ConnectionSecret fetch() {
    try {
      return ListWatch.fetch(kubernetes, list, ConnectionSecret::in).stream()
          .findFirst()
          .orElseThrow(() -> new StoreException("the Secret " + name + " does not exist"));
    } catch (IOException e) {
      throw new StoreException("the Secret " + name, e);
    }
  }

  /** A cluster that is made again under its name may have another engine. */
  StoreProvider.StoreClient client(String engine) {
    return clientsByEngine.computeIfAbsent(
        engine, name -> Engines.storeProvider(name).orElseThrow().storeClient(this::connection));
  }

  @Override
  public void close() {
    secret.close();
    clientsByEngine.values().forEach(StoreProvider.StoreClient::close);
  }
}
