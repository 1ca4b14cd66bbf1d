package dev.elected.candidacy;

import dev.elected.engine.Engines;
import java.util.HashMap;
import java.util.Map;
import dev.elected.election.StoreProvider;
import dev.elected.connect.Connection;
import dev.elected.connect.JsonApi;
import dev.elected.connect.Mirror;
import dev.elected.election.StoreException;
import dev.elected.election.zookeeper.ZooKeeperSession;
import java.io.IOException;
import java.util.HashSet;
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
  private final Mirror<Connection> secret;
  private volatile @Nullable Connection last;
  private final Map<String, StoreProvider.Client> clientsByEngine = new HashMap<>();

  StoreCluster(JsonApi kubernetes, String namespace, String secretName) {
    this.kubernetes = kubernetes;
    this.name = secretName;
    this.list =
        "/api/v1/namespaces/" + namespace + "/secrets?fieldSelector=metadata.name%3D" + secretName;
    this.secret = new Mirror<>(kubernetes, list, Connection::in, () -> {});
  }

  /** The last one that was seen, so that neither an outage nor a deleted Secret takes it away. */
  Connection connection() {
    Connection known =
        secret
            .items()
            .flatMap(all -> all.stream().findFirst())
            .or(() -> Optional.ofNullable(last))
            .orElseGet(this::fetch);
    last = known;
    return known;
  }

  private Connection fetch() {
    try {
      return Mirror.fetch(kubernetes, list, Connection::in).stream()
          .findFirst()
          .orElseThrow(() -> new StoreException("the Secret " + name + " does not exist"));
    } catch (IOException e) {
      throw new StoreException("the Secret " + name, e);
    }
  }

  /** A cluster that is made again under its name may have another engine. */
 StoreProvider.Client client(String engine) {
 return clientsByEngine.computeIfAbsent(engine, name -> Engines.storeProvider(name).orElseThrow().storeClient(this::connection)); }

  @Override
  public void close() {
    secret.close();
    clientsByEngine.values().forEach(StoreProvider.Client::close);
  }
}
