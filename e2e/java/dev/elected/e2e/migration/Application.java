package dev.elected.e2e.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Wait;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import io.etcd.jetcd.lease.LeaseKeepAliveResponse;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.WatchOption;
import io.etcd.jetcd.support.Observers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.retry.ExponentialBackoffRetry;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;

/**
 * A client of the old cluster that is never told of the migration. It holds a lock and a watch, and
 * writes a new key ten times a second.
 */
public final class Application implements AutoCloseable {
  private static final int SESSION_SECONDS = 30;

  private final String path = "/app-" + UUID.randomUUID().toString().substring(0, 8);
  private final Deque<AutoCloseable> endings = new ArrayDeque<>();
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
  private final List<String> losses = new CopyOnWriteArrayList<>();
  private final AtomicInteger seen = new AtomicInteger(-1);
  private final String name;
  private Reader reader = directory -> List.of();
  private long last;
  private long longest;

  private interface Reader {
    List<String> children(String directory) throws Exception;
  }

  private interface Write {
    void of(int key) throws Exception;
  }

  private Application(String name) {
    this.name = name;
  }

  /** The usual clients of that engine, by the old pods' names and by the old Service's. */
  public static List<Application> of(OldRelease old) throws Exception {
    List<Application> all =
        old.engine().equals(Engine.ETCD)
            ? List.of(
                jetcd("jetcd", old, old.podAddresses()),
                jetcd("jetcd by the Service", old, List.of(old.serviceAddress())))
            : List.of(
                curator("Curator", old.podAddresses(), true),
                curator("Curator by the Service", List.of(old.serviceAddress()), false),
                kazoo(old.podAddresses()));
    all.forEach(old.scene()::own);
    all.forEach(Application::takeLongestPause);
    return all;
  }

  private static CuratorFramework connect(List<String> hosts, boolean followsConfig) {
    CuratorFramework client =
        CuratorFrameworkFactory.builder()
            .connectString(String.join(",", hosts))
            .sessionTimeoutMs(SESSION_SECONDS * 1000)
            .ensembleTracker(followsConfig)
            .retryPolicy(new ExponentialBackoffRetry(100, 3))
            .build();
    client.start();
    return client;
  }

  private static Application curator(String name, List<String> hosts, boolean followsConfig)
      throws Exception {
    var app = new Application(name);
    CuratorFramework client = connect(hosts, followsConfig);
    app.endings.push(client);
    client
        .getConnectionStateListenable()
        .addListener(
            (unused, state) -> {
              if (state == ConnectionState.LOST) {
                app.losses.add("its session");
              }
            });
    client.create().idempotent().forPath(app.path);
    client
        .create()
        .creatingParentsIfNeeded()
        .withMode(CreateMode.EPHEMERAL_SEQUENTIAL)
        .forPath(app.path + "-lock/held");
    client
        .watchers()
        .add()
        .withMode(AddWatchMode.PERSISTENT_RECURSIVE)
        .usingWatcher(
            (org.apache.zookeeper.Watcher) event -> app.saw(String.valueOf(event.getPath())))
        .forPath(app.path);
    app.reader = directory -> client.getChildren().forPath(directory);
    return app.repeating(key -> client.create().idempotent().forPath(app.path + "/" + key));
  }

  private static Application kazoo(List<String> hosts) throws IOException {
    var app = new Application("kazoo");
    Process client =
        new ProcessBuilder(
                "/usr/bin/python3",
                "e2e/resources/migration/kazoo_client.py",
                String.join(",", hosts),
                app.path)
            .redirectError(
                Path.of("target", "kazoo" + app.path.replace('/', '-') + ".log").toFile())
            .start();
    app.endings.push(client::destroy);
    app.thread.execute(
        () ->
            client
                .inputReader()
                .lines()
                .map(line -> line.split(" ", 2))
                .forEach(
                    words -> {
                      switch (words[0]) {
                        case "acknowledged" -> app.acknowledged(Integer.parseInt(words[1]));
                        case "seen" -> app.saw("/" + words[1]);
                        default -> app.losses.add(words[1]);
                      }
                    }));
    app.reader =
        directory -> {
          try (CuratorFramework other = connect(hosts, false)) {
            return other.getChildren().forPath(directory);
          }
        };
    return app;
  }

  /** A proposal that is lost gets no answer, so a call is given up after a second. */
  private static Application jetcd(String name, OldRelease old, List<String> hosts)
      throws Exception {
    var app = new Application(name);
    ClientBuilder builder =
        Client.builder()
            .endpoints(hosts.stream().map("http://"::concat).toArray(String[]::new))
            .loadBalancerPolicy("round_robin");
    old.rootPassword().ifPresent(password -> builder.user(bytes("root")).password(bytes(password)));
    Client client = builder.build();
    app.endings.push(client);
    long lease = client.getLeaseClient().grant(SESSION_SECONDS).get().getID();
    client.getLockClient().lock(bytes(app.path + "-lock"), lease).get();
    app.endings.push(
        client
            .getLeaseClient()
            .keepAlive(
                lease,
                Observers.<LeaseKeepAliveResponse>builder()
                    .onCompleted(() -> app.losses.add("its lease, given up at " + Instant.now()))
                    .build()));
    app.endings.push(
        client
            .getWatchClient()
            .watch(
                bytes(app.path + "/"),
                WatchOption.builder().isPrefix(true).build(),
                news ->
                    news.getEvents()
                        .forEach(event -> app.saw(event.getKeyValue().getKey().toString(UTF_8)))));
    app.reader =
        directory ->
            client
                .getKVClient()
                .get(bytes(directory + "/"), GetOption.builder().isPrefix(true).build())
                .get(30, TimeUnit.SECONDS)
                .getKvs()
                .stream()
                .map(pair -> pair.getKey().toString(UTF_8).substring(directory.length() + 1))
                .toList();
    return app.repeating(
        key ->
            client
                .getKVClient()
                .put(bytes(app.path + "/" + key), bytes(""))
                .get(1, TimeUnit.SECONDS));
  }

  private static ByteSequence bytes(String text) {
    return ByteSequence.from(text, UTF_8);
  }

  private Application repeating(Write write) {
    var keys = new AtomicInteger();
    var unused =
        thread.scheduleWithFixedDelay(
            () -> {
              int key = keys.getAndIncrement();
              try {
                write.of(key);
                acknowledged(key);
              } catch (Exception unacknowledged) {
                // It counts toward the pause.
              }
            },
            0,
            100,
            TimeUnit.MILLISECONDS);
    return this;
  }

  private void saw(String key) {
    if (key.matches(".*/\\d+")) {
      seen.accumulateAndGet(Integer.parseInt(key.substring(key.lastIndexOf('/') + 1)), Math::max);
    }
  }

  private synchronized void acknowledged(int key) {
    long now = System.nanoTime();
    longest = acknowledged.isEmpty() ? 0 : Math.max(longest, now - last);
    last = now;
    acknowledged.add(key);
  }

  /** In seconds, since the last call, and up to a write that is acknowledged after this one. */
  public double takeLongestPause() {
    int enough = acknowledged.size() + 2;
    Wait.until(name + " to write", () -> acknowledged.size() >= enough);
    synchronized (this) {
      double seconds = longest / 1e9;
      longest = 0;
      return seconds;
    }
  }

  /** Checks that it still writes, has its lock and its watch, and that no write is lost. */
  public void verify() throws Exception {
    takeLongestPause();
    Set<Integer> lost = new TreeSet<>(acknowledged);
    int newest = Collections.max(lost);
    Wait.until(name + "'s watch to fire", () -> seen.get() >= newest);
    reader.children(path).stream().map(Integer::valueOf).forEach(lost::remove);
    assertThat(lost).as("acknowledged writes of %s that are lost", name).isEmpty();
    assertThat(losses).as("what %s has lost", name).isEmpty();
    assertThat(reader.children(path + "-lock")).as("the holders of %s's lock", name).hasSize(1);
  }

  public static void verify(List<Application> all) {
    assertAll(all.stream().map(one -> one::verify));
  }

  @Override
  public String toString() {
    return name;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    assertAll(endings.stream().map(ending -> ending::close));
  }
}
