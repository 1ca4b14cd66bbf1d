package dev.elected.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.options.PutOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.ExponentialBackoffRetry;

/**
 * A client, with its library's defaults, that holds a session or a lease and writes ten times a
 * second.
 */
public final class Session implements AutoCloseable {
  private static final int SECONDS = 10;

  private final Deque<AutoCloseable> endings = new ArrayDeque<>();
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Set<Long> sessions = new HashSet<>();
  private long last;
  private long longest;

  private Session() {}

  /** With the connection string of the moment. Returns once it has had a write acknowledged. */
  public static Session of(Cluster cluster, int seconds) {
    String endpoints = cluster.connection().get("endpoints");
    Session session =
        cluster.engine().equals(Engine.ETCD)
            ? jetcd(endpoints, seconds)
            : curator(endpoints, seconds);
    session.takeLongestPause();
    return session;
  }

  public static Session curator(String hosts) {
    return curator(hosts, SECONDS);
  }

  private static Session curator(String hosts, int seconds) {
    var session = new Session();
    CuratorFramework client =
        CuratorFrameworkFactory.builder()
            .connectString(hosts)
            .sessionTimeoutMs(seconds * 1000)
            .connectionTimeoutMs(SECONDS * 1000)
            .retryPolicy(new ExponentialBackoffRetry(100, 3))
            .build();
    client.start();
    session.endings.push(client);
    return session.repeating(
        () -> {
          client.setData().forPath("/", new byte[0]);
          return client.getZookeeperClient().getZooKeeper().getSessionId();
        });
  }

  public static Session kazoo(String hosts) {
    var session = new Session();
    try {
      Process client =
          new ProcessBuilder(
                  "/usr/bin/python3", "e2e/resources/bench/kazoo_client.py", hosts, "" + SECONDS)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      session.endings.push(client::destroy);
      session.thread.execute(
          () -> client.inputReader().lines().map(Long::parseLong).forEach(session::acknowledged));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return session;
  }

  public static Session jetcd(String endpoints) {
    return jetcd(endpoints, SECONDS);
  }

  /** A proposal that is lost gets no answer, so a call is given up after a second. */
  private static Session jetcd(String endpoints, int seconds) {
    var session = new Session();
    Client client =
        Client.builder()
            .endpoints(endpoints.split(",", -1))
            .loadBalancerPolicy("round_robin")
            .build();
    session.endings.push(client);
    var lease = new AtomicLong();
    ByteSequence key = ByteSequence.from(endpoints, UTF_8);
    return session.repeating(
        () -> {
          if (lease.get() == 0) {
            lease.set(client.getLeaseClient().grant(seconds).get(1, TimeUnit.SECONDS).getID());
          }
          try {
            client.getLeaseClient().keepAliveOnce(lease.get()).get(1, TimeUnit.SECONDS);
            client
                .getKVClient()
                .put(key, key, PutOption.builder().withLeaseId(lease.get()).build())
                .get(1, TimeUnit.SECONDS);
          } catch (ExecutionException e) {
            if (String.valueOf(e.getMessage()).contains("lease not found")) {
              lease.set(0);
            }
            throw e;
          }
          return lease.get();
        });
  }

  private Session repeating(Callable<Long> write) {
    var unused =
        thread.scheduleWithFixedDelay(
            () -> {
              try {
                acknowledged(write.call());
              } catch (Exception unacknowledged) {
                // It counts toward the pause.
              }
            },
            0,
            100,
            TimeUnit.MILLISECONDS);
    return this;
  }

  private synchronized void acknowledged(long session) {
    long now = System.nanoTime();
    longest = sessions.isEmpty() ? 0 : Math.max(longest, now - last);
    last = now;
    sessions.add(session);
  }

  /** In seconds, since the last call, and up to a write that is acknowledged after this one. */
  public double takeLongestPause() {
    long asked = System.nanoTime();
    Wait.until("a write", () -> wroteAfter(asked));
    synchronized (this) {
      double seconds = longest / 1e9;
      longest = 0;
      return seconds;
    }
  }

  private synchronized boolean wroteAfter(long time) {
    return !sessions.isEmpty() && last - time > 0;
  }

  public synchronized int sessionsLost() {
    return sessions.size() - 1;
  }

  /** Checks that it still writes, in the session that it began with. */
  public void verify() {
    takeLongestPause();
    assertThat(sessionsLost()).as("sessions lost").isZero();
  }

  @Override
  public void close() {
    thread.shutdownNow();
    assertAll(endings.stream().map(ending -> ending::close));
  }
}
