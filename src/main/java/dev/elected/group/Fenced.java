package dev.elected.group;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.connect.JsonApi;
import dev.elected.election.Leadership;
import java.io.IOException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The Kubernetes API, with the operator's own term checked before every write. */
record Fenced(JsonApi api, Leadership operator) implements JsonApi {
  @Override
  public Reply call(String method, String path, @Nullable JsonNode body) throws IOException {
    if (!method.equals("GET")) {
      operator.check();
    }
    return api.call(method, path, body);
  }

  @Override
  public void stream(String method, String path, @Nullable JsonNode body, Consumer<JsonNode> lines)
      throws IOException {
    api.stream(method, path, body, lines);
  }

  @Override
  public ThreadFactory streamThreads() {
    return api.streamThreads();
  }
}
