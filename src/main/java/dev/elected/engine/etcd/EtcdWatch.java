package dev.elected.engine.etcd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.election.Register.Value;
import dev.elected.election.StoreException;
import dev.elected.support.Json;
import dev.elected.support.Repeating;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One stream for all keys under a path, from when the first is followed until it is closed. */
final class EtcdWatch implements AutoCloseable {
  static final Duration RETRY = Duration.ofMillis(200);

  /** After a break every follower reads, and the store may be in trouble already. */
  static final int READS_AT_ONCE = 8;

  /** Holds only the latest value of its key, or nothing if the key must be read. */
  private record Follower(BlockingQueue<Optional<Value>> news) {
    void tell(Optional<Value> latest) {
      news.clear();
      news.add(latest);
    }
  }

  private final EtcdGateway cluster;
  private final ObjectNode request = Json.object();
  private final Map<String, List<Follower>> byKey = new HashMap<>();
  private final Semaphore readers = new Semaphore(READS_AT_ONCE, true);
  private @Nullable Repeating stream;
  private boolean closed;
  private int member = ThreadLocalRandom.current().nextInt(255);

  /** Up to which the followers have been told; empty while the stream is broken. */
  private String revision = "";

  EtcdWatch(EtcdGateway cluster, String path) {
    this.cluster = cluster;
    request.set(
        "create_request", EtcdKey.key(path + "/").put("range_end", EtcdKey.base64(path + "0")));
  }

  /** Tells of the key's value, and then of its changes. It blocks. */
  void follow(String key, Supplier<Value> read, Consumer<Value> changes)
      throws InterruptedException {
    var follower = new Follower(new LinkedBlockingQueue<>());
    join(EtcdKey.base64(key), follower);
    try {
      while (true) {
        Optional<Value> news = follower.news.take();
        changes.accept(news.isPresent() ? news.get() : inTurn(read));
      }
    } finally {
      leave(EtcdKey.base64(key), follower);
    }
  }

  private Value inTurn(Supplier<Value> read) throws InterruptedException {
    readers.acquire();
    try {
      return read.get();
    } finally {
      readers.release();
    }
  }

  private synchronized void join(String key, Follower follower) {
    byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(follower);
    if (stream == null && !closed) {
      stream = Repeating.start("watch etcd", RETRY, this::listen);
    } else if (!revision.isEmpty()) {
      follower.tell(Optional.empty());
    }
  }

  private synchronized void leave(String key, Follower follower) {
    byKey.computeIfPresent(
        key, (unused, all) -> all.remove(follower) && all.isEmpty() ? null : all);
  }

  private void listen() throws IOException {
    try {
      cluster.stream(member++, "/v3/watch", request, this::take);
    } catch (SocketTimeoutException unchanged) {
      return; // No failure: a record may go unwritten for days.
    } catch (IOException | RuntimeException e) {
      broke();
      throw e;
    }
    broke();
  }

  private synchronized void broke() {
    revision = "";
  }

  private synchronized void take(JsonNode line) {
    String now = line.at("/result/header/revision").asText();
    // As when its token has lapsed, which the followers' reads renew.
    boolean ended = line.at("/result/canceled").asBoolean() || line.has("error");
    if (line.at("/result/created").asBoolean() && (ended || !now.equals(revision))) {
      byKey.values().forEach(all -> all.forEach(follower -> follower.tell(Optional.empty())));
    }
    if (ended) {
      throw new StoreException("etcd ended the watch");
    }
    revision = now;
    for (JsonNode event : line.at("/result/events")) {
      boolean deleted = event.path("type").asText().equals("DELETE");
      Value value = deleted ? Value.MISSING : EtcdKey.value(event.path("kv"));
      byKey
          .getOrDefault(event.at("/kv/key").asText(), List.of())
          .forEach(follower -> follower.tell(Optional.of(value)));
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    Optional.ofNullable(stream).ifPresent(Repeating::close);
  }
}
