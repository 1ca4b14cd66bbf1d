package dev.elected.election;

import java.util.function.Supplier;
import dev.elected.connect.Connection;

/** An engine whose clusters can hold election records. */
public interface StoreProvider {
  /** The stores of one cluster, which share any session. */
  interface Client extends AutoCloseable {
    Store open(String path);

    @Override
    default void close() {}
  }

  Client storeClient(Supplier<Connection> connection);
}
