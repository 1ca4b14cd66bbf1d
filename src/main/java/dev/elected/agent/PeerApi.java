package dev.elected.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.elected.agent.http.RequestError;
import dev.elected.agent.http.Requests;
import dev.elected.agent.http.Server;
import dev.elected.agent.http.Signature;
import dev.elected.candidacy.CallResult;
import dev.elected.support.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Function;

/** What an agent answers on its pod's address: the kubelet's probe, and its peers' signed calls. */
final class PeerApi extends Server {
  static final String PROMISE = "/v1/promise";
  static final String FITNESS = "/v1/fitness";
  static final String YES = "yes";

  private final Agent agent;
  private long lastTerm;
  private long lastSentAt;

  PeerApi(Agent agent, AgentCandidacy candidacy, InetSocketAddress address) throws IOException {
    super(address, "spec.peerPort");
    this.agent = agent;
    route("GET", "/readyz", this::ready);
    route("GET", "/v1/eligibility", exchange -> eligibility(exchange, candidacy));
    route("POST", PROMISE, exchange -> signed(exchange, this::promise));
    route("POST", FITNESS, exchange -> signed(exchange, unused -> fitness(candidacy)));
  }

  /** For the operator, which puts it into status, and reads only a short answer. */
  private void eligibility(HttpExchange exchange, AgentCandidacy candidacy) throws IOException {
    String store = agent.campaign().failure();
    String objection =
        store.isEmpty()
            ? candidacy.objection(agent.record()).orElse("")
            : "cannot use the store: " + store;
    String brief = objection.replaceAll("[^ !#-\\[\\]-~]", "'");
    send(
        exchange,
        200,
        Json.object().put("objection", brief.substring(0, Math.min(brief.length(), 200))));
  }

  private String fitness(AgentCandidacy candidacy) {
    CallResult own = candidacy.fitness(agent.record());
    boolean fit = own.passed() && agent.campaign().failure().isEmpty();
    return fit ? YES + " " + requireNonNullElse(own.load(), "") : "no";
  }

  /** Standbys are ready too, or a rollout would wait for ever. An outage unreadies nobody. */
  private void ready(HttpExchange exchange) throws IOException {
    agent.knownRecord();
    send(exchange, 200, Json.object().put("ready", true));
  }

  /** A request that is played again gets no promise, or it could hold off elections for ever. */
  private synchronized String promise(ObjectNode request) {
    long term = Requests.takeInteger(request, "term");
    long sentAt = Requests.takeInteger(request, "sentAt");
    Duration lease = Duration.ofMillis(Requests.takeInteger(request, "leaseMillis"));
    if (term < lastTerm || (term == lastTerm && sentAt - lastSentAt <= 0)) {
      return "no";
    }
    lastTerm = term;
    lastSentAt = sentAt;
    return agent.campaign().promise(term, lease) ? YES : "no";
  }

  private void signed(HttpExchange exchange, Function<ObjectNode, String> answerer)
      throws IOException {
    byte[] body = body(exchange);
    byte[] key =
        agent
            .view()
            .key()
            .orElseThrow(() -> RequestError.unavailable("the group's key has not come yet"));
    String given = requireNonNullElse(exchange.getRequestHeaders().getFirst(Signature.HEADER), "");
    String path = exchange.getRequestURI().getPath();
    if (!Signature.same(given, Signature.ofRequest(key, path, new String(body, UTF_8)))) {
      throw new RequestError(
          RequestError.Code.UNAUTHENTICATED, "the request is not signed with the group's key");
    }
    ObjectNode request = Requests.parse(body);
    // An address can pass to another pod, whose promise is worth nothing in place of this one's.
    String answer =
        request.path("to").asText().equals(agent.self()) ? answerer.apply(request) : "no";
    send(
        exchange,
        200,
        Json.object()
            .put("answer", answer)
            .put("signature", Signature.ofAnswer(key, given, answer)));
  }
}
