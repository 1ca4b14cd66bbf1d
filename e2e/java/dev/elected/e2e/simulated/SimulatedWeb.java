package dev.elected.e2e.simulated;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Port 8080 of every simulated pod. It passes probes, and never answers a hook. */
public final class SimulatedWeb implements AutoCloseable {
  public static final String HANGING_HOOK = "promote: {httpPost: {path: /hang, port: 8080}}";

  private final HttpServer server;

  public SimulatedWeb() throws IOException {
    server = HttpServer.create(new InetSocketAddress(8080), 1000);
    server.createContext("/hang", exchange -> {});
    server.createContext(
        "/health",
        exchange -> {
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
