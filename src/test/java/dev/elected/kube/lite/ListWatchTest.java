package dev.elected.kube.lite;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.connect.JsonApi;
import dev.elected.support.Repeating;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class ListWatchTest {
  /** Ends every watch at once and with no error, as some proxies do. */
  private static class Server implements JsonApi {
    volatile Reply list = listing("a");

    static Reply listing(String name) {
      return new Reply(
          200,
          "{\"metadata\": {\"resourceVersion\": \"1\"}, \"items\": [{\"metadata\": {\"name\": \""
              + name
              + "\"}}]}");
    }

    @Override
    public Reply call(String method, String path, JsonNode body) throws IOException {
      return list;
    }

    @Override
    public void stream(String method, String path, JsonNode body, Consumer<JsonNode> lines) {}
  }

  @Test
  void aPageThatTimesOutIsAskedForAgainWithoutThoseBeforeIt() throws IOException {
    List<String> asked = new ArrayList<>();
    var server =
        new Server() {
          @Override
          public Reply call(String method, String path, JsonNode body) throws IOException {
            asked.add(path.substring(path.indexOf("continue=")));
            return switch (asked.size()) {
              case 1 -> new Reply(200, "{\"metadata\": {\"continue\": \"next\"}}");
              case 2 -> throw new IOException("no answer");
              default -> list;
            };
          }
        };

    assertThat(ListWatch.fetch(server, "/pods?", pod -> pod)).hasSize(1);
    assertThat(asked).containsExactly("continue=", "continue=next", "continue=next");
  }

  @Test
  void staysCurrentWithoutAWatchAndSaysSoWhenItCannot() {
    var server = new Server();
    List<String> warnings = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger(Repeating.class.getName());
    log.setLevel(Level.WARNING);
    log.setFilter(line -> line.getLevel().equals(Level.WARNING) && warnings.add(line.getMessage()));
    try (var watch =
        new ListWatch<>(server, "/pods?", pod -> pod.at("/metadata/name").asText(), () -> {})) {
      Awaitility.await().until(() -> watch.items().isPresent());

      server.list = Server.listing("b");
      Awaitility.await().until(() -> watch.items().equals(Optional.of(List.of("b"))));
      assertThat(watch.staleness()).isEmpty();

      server.list = new JsonApi.Reply(403, "{\"message\": \"forbidden\"}");
      assertThat(
              Awaitility.await()
                  .atMost(Duration.ofMinutes(1))
                  .until(watch::staleness, Optional::isPresent))
          .contains("HTTP 403: forbidden");
      assertThat(warnings).singleElement().asString().startsWith("watch has failed");
    } finally {
      log.setFilter(null);
    }
  }
}
