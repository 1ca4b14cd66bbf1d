package dev.elected.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.elected.agent.http.RequestError;
import dev.elected.agent.http.Requests;
import dev.elected.agent.http.Server;
import dev.elected.agent.http.Transaction;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Leadership;
import dev.elected.election.RosterEntry;
import dev.elected.support.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** The HTTP API that an application in the agent's pod uses. */
final class LocalApi extends Server {
  private static final int MOST_WATCHERS = 16;
  private static final int MOST_WRITERS = 64;
  private static final Duration HEARTBEAT = Duration.ofSeconds(5);

  private final Agent agent;
  private final Semaphore watchers = new Semaphore(MOST_WATCHERS);

  /** Writers wait for the store, and must leave threads for those who ask who leads. */
  private final Semaphore writers = new Semaphore(MOST_WRITERS);

  LocalApi(Agent agent, InetSocketAddress address) throws IOException {
    super(address, "--port");
    this.agent = agent;
    route("GET", "/v1/leader", exchange -> send(exchange, 200, leader(agent.record())));
    route("GET", "/v1/state", this::read);
    route("GET", "/v1/watch", exchange -> limited(watchers, "streams", exchange, this::watch));
    route("POST", "/v1/state", exchange -> limited(writers, "writes", exchange, this::write));
    route("POST", "/v1/resign", this::resign);
  }

  private ObjectNode leader(LeaderRecord record) {
    Optional<Leadership> acting = agent.acting().filter(held -> held.term() == record.term());
    long remaining = acting.map(held -> held.remaining().toMillis()).orElse(0L);
    String holder = record.holder().identity();
    boolean led =
        holder.equals(agent.self())
            ? remaining > 0
            : record.holder().prepared() && agent.campaign().holderLives();
    ObjectNode view = Json.object().put("group", agent.group().name()).put("term", record.term());
    view.set("leader", led ? member(record, holder) : null);
    view.set("self", member(record, agent.self()));
    view.put("leading", remaining > 0).put("remainingMillis", remaining);
    agent
        .campaign()
        .leadership()
        .filter(held -> held.term() == record.term())
        .flatMap(Leadership::storeLock)
        .ifPresent(
            lock -> view.putObject("lock").put("key", lock.key()).put("revision", lock.revision()));
    return view;
  }

  private ObjectNode member(LeaderRecord record, String identity) {
    return Json.object()
        .put("id", record.member(identity).map(RosterEntry::id).orElse(null))
        .put("podName", RosterEntry.nameIn(identity))
        .put("host", agent.pod(identity).map(GroupPod::address).orElse(null));
  }

  private static JsonNode state(long term, Map<String, String> state) {
    return Json.object().put("term", term).set("state", Json.tree(state));
  }

  /** A reader that falls behind skips to the present. The heartbeat finds one that has gone. */
  private void watch(HttpExchange exchange) throws IOException, InterruptedException {
    agent.knownRecord();
    exchange.getResponseHeaders().set("Content-Type", "application/x-ndjson");
    exchange.sendResponseHeaders(200, 0);
    JsonNode last = Json.object();
    long sentAt = System.nanoTime();
    while (true) {
      long mark = agent.signal().mark();
      LeaderRecord record = agent.record();
      ObjectNode view = leader(record).set("state", Json.tree(record.state()));
      JsonNode news = view.deepCopy().without("remainingMillis");
      if (!news.equals(last) || System.nanoTime() - sentAt > HEARTBEAT.toNanos()) {
        exchange.getResponseBody().write(line(view));
        exchange.getResponseBody().flush();
        last = news;
        sentAt = System.nanoTime();
      }
      agent.signal().await(mark, Duration.ofMillis(250));
    }
  }

  private void read(HttpExchange exchange) throws IOException {
    LeaderRecord record = agent.knownRecord();
    send(exchange, 200, state(record.term(), record.state()));
  }

  private void write(HttpExchange exchange) throws IOException, InterruptedException {
    ObjectNode request = Requests.parse(body(exchange));
    long term = Requests.takeInteger(request, "term");
    var transaction = new Transaction(request);
    send(exchange, 200, state(term, transaction.commit(agent.campaign(), agent.leadership(term))));
  }

  private void resign(HttpExchange exchange) throws IOException {
    ObjectNode request = Requests.parse(body(exchange));
    long term = Requests.takeInteger(request, "term");
    Requests.allowOnly(request);
    agent.resign(agent.leadership(term));
    send(exchange, 200, Json.object().put("term", term));
  }

  private static void limited(Semaphore permits, String what, HttpExchange exchange, Handler route)
      throws IOException, InterruptedException {
    if (!permits.tryAcquire()) {
      throw RequestError.unavailable("too many " + what + " at once");
    }
    try {
      route.serve(exchange);
    } finally {
      permits.release();
    }
  }
}
