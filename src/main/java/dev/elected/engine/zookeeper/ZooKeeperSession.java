package dev.elected.engine.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.elected.connect.ConnectionSecret;
import dev.elected.connect.JsonApi;
import dev.elected.election.Register;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.StoreProvider;
import dev.elected.support.Threads;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.jspecify.annotations.Nullable;

/**
 * A ZooKeeper connection whose calls have a deadline. Nothing depends on the session, so one that
 * fails is dropped: a new one connects at once, where the old would back off for a second or two.
 */
public final class ZooKeeperSession implements StoreProvider.StoreClient {
  private static final int SESSION_MILLIS = 6000;

  private final Supplier<ConnectionSecret> cluster;
  private @Nullable ZooKeeperTls keys;
  private @Nullable ZooKeeper client;
  private boolean closed;

  public ZooKeeperSession(Supplier<ConnectionSecret> cluster) {
    this.cluster = cluster;
  }

  /** Starts an asynchronous call, and waits for it to complete the future. */
  <T> T call(BiConsumer<ZooKeeper, CompletableFuture<T>> start) {
    ZooKeeper used = client();
    var answer = new CompletableFuture<T>();
    start.accept(used, answer);
    try {
      return answer.get(JsonApi.TIMEOUT.toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      drop(used);
      throw new StoreException("ZooKeeper", e.getCause() == null ? e : e.getCause());
    } catch (TimeoutException e) {
      drop(used);
      throw new StoreException("ZooKeeper did not answer in " + JsonApi.TIMEOUT.toSeconds() + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException("ZooKeeper", e);
    }
  }

  private synchronized ZooKeeper client() {
    if (closed) {
      throw new StoreException("the connection to ZooKeeper is closed");
    }
    if (client == null) {
      var config = new ZKClientConfig();

      try {
        ConnectionSecret connection = cluster.get();
        keys = new ZooKeeperTls(config, connection.tls());
        client = new ZooKeeper(connection.endpoints(), SESSION_MILLIS, event -> {}, config);
        if (connection.login().isPresent()) {
          var login = connection.login().get();
          client.addAuthInfo("digest", (login.username() + ":" + login.password()).getBytes(UTF_8));
        }
      } catch (IOException | IllegalArgumentException e) {
        forgetKeys();
        throw new StoreException("ZooKeeper", e);
      }
    }
    return client;
  }

  private synchronized void drop(ZooKeeper failed) {
    if (client == failed) {
      client = null;
      forgetKeys();
      closeInBackground(failed);
    }
  }

  private void forgetKeys() {
    if (keys != null) {
      keys.close();
    }
  }

  /** Closing waits for a server, which may hang or be in an election. */
  private static void closeInBackground(ZooKeeper client) {
    Threads.CALLS.execute(new FutureTask<>(() -> client.close(SESSION_MILLIS)));
  }

  @Override
  public Store open(String path) {
    return new ZooKeeperStore(this, path);
  }

  @Override
  public Register renewals(String path) {
    return new ZnodeRegister(new Znodes(this), path + "/renewal");
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (client != null) {
      drop(client);
    }
  }
}
