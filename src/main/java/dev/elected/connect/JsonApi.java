package dev.elected.connect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.support.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A server that speaks JSON over HTTP. Every write through it must be safe to send twice. */
public interface JsonApi {
  /** Short enough that a lease outlasts two calls to a dead server. */
  Duration TIMEOUT = Duration.ofSeconds(2);

  Reply call(String method, String path, @Nullable JsonNode body) throws IOException;

  /** Hands over each line of the answer, until the answer ends or the thread is interrupted. */
  void stream(String method, String path, @Nullable JsonNode body, Consumer<JsonNode> lines)
      throws IOException;

  /** A status code and the text that came with it. */
  record Reply(int status, String text) {
    /** What the server says went wrong. */
    public String message() {
      try {
        return Json.parse(text).path("message").asText(text);
      } catch (IllegalArgumentException e) {
        return "HTTP " + status;
      }
    }

    /** The body of a success. */
    public JsonNode json() throws IOException {
      JsonNode body;
      try {
        body = Json.parse(text);
      } catch (IllegalArgumentException e) {
        throw new IOException("HTTP " + status + " with a body that is not JSON", e);
      }
      if (status / 100 != 2) {
        throw new IOException("HTTP " + status + ": " + message());
      }
      return body;
    }
  }
}
