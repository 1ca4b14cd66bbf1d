package dev.elected.candidacy;

import dev.elected.connect.ConnectionSecret;
import dev.elected.connect.JsonApi;
import dev.elected.election.StoreException;
import dev.elected.kube.lite.ListWatch;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a cluster's connection Secret or a user's, through resizes and new certificates. */
final class FollowedSecret implements AutoCloseable {
  private final JsonApi kubernetes;
  private final String name;
  private final String list;
  private final ListWatch<ConnectionSecret> watch;
  private volatile @Nullable ConnectionSecret last;

  /** Calls {@code usersChanged} whenever its cluster may have gained or lost its users. */
  FollowedSecret(JsonApi kubernetes, String namespace, String name, Runnable usersChanged) {
    this.kubernetes = kubernetes;
    this.name = name;
    this.list =
        "/api/v1/namespaces/" + namespace + "/secrets?fieldSelector=metadata.name%3D" + name;
    this.watch =
        new ListWatch<>(
            kubernetes,
            list,
            ConnectionSecret::in,
            (one, other) -> one.hasUsers() == other.hasUsers(),
            usersChanged);
  }

  /** The last one that was seen, so that neither an outage nor a deleted Secret takes it away. */
  private Optional<ConnectionSecret> seen() {
    watch.items().flatMap(all -> all.stream().findFirst()).ifPresent(found -> last = found);
    return Optional.ofNullable(last);
  }

  /** The same, but it asks rather than wait for the first list. Throws if it cannot. */
  Optional<ConnectionSecret> read() {
    if (seen().isEmpty() && watch.items().isEmpty()) {
      try {
        ListWatch.fetch(kubernetes, list, ConnectionSecret::in).forEach(found -> last = found);
      } catch (IOException e) {
        throw new StoreException("the Secret " + name, e);
      }
    }
    return seen();
  }

  ConnectionSecret require() {
    return read().orElseThrow(() -> new StoreException("the Secret " + name + " does not exist"));
  }

  @Override
  public void close() {
    watch.close();
  }
}
