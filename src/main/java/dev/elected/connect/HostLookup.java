package dev.elected.connect;

import dev.elected.support.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Resolves a name into the JDK's cache, on a platform thread. A lookup holds its thread's carrier,
 * so a few that hang would stop every virtual thread.
 */
public final class HostLookup {
  private static final Map<String, CompletableFuture<InetSocketAddress>> RUNNING =
      new ConcurrentHashMap<>();

  private HostLookup() {}

  public static void await(String host) throws IOException {
    CompletableFuture<InetSocketAddress> lookup =
        RUNNING.computeIfAbsent(
            host,
            unused ->
                CompletableFuture.supplyAsync(
                    () -> new InetSocketAddress(host, 0), Threads.PLATFORM));
    var unused = lookup.whenComplete((address, failure) -> RUNNING.remove(host, lookup));
    try {
      if (lookup.get(JsonApi.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).isUnresolved()) {
        throw new UnknownHostException(host);
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new IOException("DNS gave no answer for " + host, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
