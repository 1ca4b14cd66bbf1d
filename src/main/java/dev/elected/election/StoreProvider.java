package dev.elected.election;

import dev.elected.connect.ConnectionSecret;
import java.util.function.Supplier;

/** An engine whose clusters can hold election records. */
public interface StoreProvider {
  /** The stores of one cluster, which share any session. */
  interface StoreClient extends AutoCloseable {
    Store open(String path);

    @Override
    default void close() {}
  }

  StoreClient storeClient(Supplier<ConnectionSecret> connection);
}
