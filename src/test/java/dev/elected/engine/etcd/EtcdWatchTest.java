package dev.elected.engine.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.elected.connect.ConnectionSecret;
import dev.elected.election.Register.Value;
import dev.elected.support.Json;
import dev.elected.support.Repeating;
import dev.elected.support.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a gateway whose streams say only what a test tells them to. */
class EtcdWatchTest {
  private static final Duration A_FEW_RETRIES = EtcdWatch.RETRY.multipliedBy(3);

  private final List<HttpExchange> streams = new CopyOnWriteArrayList<>();
  private final List<Repeating> followers = new ArrayList<>();
  private final AtomicInteger reads = new AtomicInteger();
  private final Semaphore answers = new Semaphore(100);
  private HttpServer server;
  private EtcdWatch watch;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Threads.CALLS);
    server.createContext(
        "/v3/watch",
        stream -> {
          stream.getRequestBody().readAllBytes();
          stream.sendResponseHeaders(200, 0);
          streams.add(stream);
        });
    server.start();
    String endpoint = "http://localhost:" + server.getAddress().getPort();
    watch =
        new EtcdWatch(
            new EtcdGateway(() -> ConnectionSecret.of(Map.of("endpoints", endpoint))), "/all");
  }

  @AfterEach
  void stop() {
    answers.release(100);
    followers.forEach(Repeating::close);
    watch.close();
    server.stop(0);
  }

  @Test
  void followersShareOneStreamAndHearOnlyOfTheirOwnKey() throws IOException {
    List<String> a = follow("a");
    List<String> b = follow("b");
    created(0, "1");
    await().until(() -> a.size() + b.size() == 2);

    put(0, "b", "2");

    await().until(() -> b.equals(List.of("read", "written")));
    assertThat(a).containsExactly("read");
    assertThat(streams).hasSize(1);
  }

  @Test
  void readsAgainAfterABrokenStream() throws IOException {
    List<String> a = follow("a");
    created(0, "1");
    await().until(() -> a.size() == 1);

    streams.get(0).close();
    created(1, "1");

    await().until(() -> a.equals(List.of("read", "read")));
  }

  @Test
  void readsAgainAfterSilenceOnlyIfTheStoreHasChanged() throws IOException {
    List<String> a = follow("a");
    created(0, "1");

    created(1, "1");
    await().during(A_FEW_RETRIES).until(() -> a.equals(List.of("read")));

    created(2, "2");
    await().until(() -> a.equals(List.of("read", "read")));
  }

  @Test
  void onlyAFewFollowersReadAtOnce() throws IOException {
    answers.drainPermits();
    for (int key = 0; key < 50; key++) {
      follow("key" + key);
    }
    created(0, "1");

    await().during(A_FEW_RETRIES).until(() -> reads.get() == EtcdWatch.READS_AT_ONCE);
    answers.release(50);
    await().until(() -> reads.get() == 50);
  }

  @Test
  void aFollowerThatComesAfterTheCloseStartsNoStream() {
    watch.close();

    follow("a");

    await().during(A_FEW_RETRIES).until(streams::isEmpty);
  }

  private List<String> follow(String name) {
    List<String> heard = new CopyOnWriteArrayList<>();
    followers.add(
        Repeating.start(
            name,
            EtcdWatch.RETRY,
            () -> watch.follow("/all/" + name, this::read, value -> heard.add(value.text()))));
    return heard;
  }

  private Value read() {
    reads.incrementAndGet();
    answers.acquireUninterruptibly();
    return new Value("read", "1");
  }

  private void created(int stream, String revision) throws IOException {
    await().atMost(Duration.ofMinutes(1)).until(() -> streams.size() > stream);
    say(stream, Map.of("header", Map.of("revision", revision), "created", true));
  }

  private void put(int stream, String name, String revision) throws IOException {
    var pair = EtcdKey.key("/all/" + name).put("value", EtcdKey.base64("written"));
    say(
        stream,
        Map.of("header", Map.of("revision", revision), "events", List.of(Map.of("kv", pair))));
  }

  private void say(int stream, Map<String, ?> result) throws IOException {
    var out = streams.get(stream).getResponseBody();
    out.write((Json.write(Map.of("result", result)) + "\n").getBytes(UTF_8));
    out.flush();
  }
}
