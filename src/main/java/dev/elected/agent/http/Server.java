package dev.elected.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.elected.support.Json;
import dev.elected.support.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** A small HTTP server with exact routes, whose every refusal is JSON. */
public abstract class Server implements AutoCloseable {
  private static final int MOST_THREADS = 128;

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    // A caller that never finishes its request must not keep a thread.
    System.setProperty("sun.net.httpserver.maxReqTime", "5");
  }

  public interface Handler {
    void serve(HttpExchange exchange) throws IOException, InterruptedException;
  }

  private final HttpServer server;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0, MOST_THREADS, 30, SECONDS, new SynchronousQueue<>(), Threads.daemons("http"));
  private final Map<String, Map<String, Handler>> routes = new HashMap<>();

  public Server(InetSocketAddress address, String setting) throws IOException {
    try {
      server = HttpServer.create(address, 128);
    } catch (IOException e) {
      throw new IOException(
          "cannot listen on port %d: %s. Choose another with %s."
              .formatted(address.getPort(), e.getMessage(), setting),
          e);
    }

    server.setExecutor(threads);
  }

  public final void route(String method, String path, Handler route) {
    routes.computeIfAbsent(path, unused -> new HashMap<>()).put(method, route);
  }

  public final void start() {
    server.createContext("/", this::dispatch);
    server.start();
  }

  private void dispatch(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        Map<String, Handler> methods = routes.get(exchange.getRequestURI().getPath());
        if (methods == null) {
          throw new RequestError(RequestError.Code.NOT_FOUND, "the paths are " + routes.keySet());
        }
        Handler route = methods.get(exchange.getRequestMethod());
        if (route == null) {
          throw new RequestError(
              RequestError.Code.METHOD_NOT_ALLOWED, "this path takes " + methods.keySet());
        }
        route.serve(exchange);
      } catch (RuntimeException e) {
        RequestError refusal = RequestError.of(e);
        send(exchange, refusal.kind.status, refusal.json());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** One byte more than a request may have, so that the excess shows. */
  public static byte[] body(HttpExchange exchange) throws IOException {
    return exchange.getRequestBody().readNBytes(Requests.LONGEST + 1);
  }

  public static void send(HttpExchange exchange, int status, JsonNode body) throws IOException {
    byte[] bytes = line(body);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  public static byte[] line(JsonNode value) {
    return (Json.write(value) + "\n").getBytes(UTF_8);
  }

  @Override
  public final void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
