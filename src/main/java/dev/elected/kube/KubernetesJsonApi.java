package dev.elected.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.connect.JsonApi;
import dev.elected.kube.lite.ListWatch;
import dev.elected.support.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Kubernetes API as plain JSON, over the connections and credentials of a fabric8 client. */
public final class KubernetesJsonApi implements JsonApi {

  private final KubernetesClient client;
  private final Semaphore reads;

  private KubernetesJsonApi(KubernetesClient client, int readsAtOnce) {
    this.client = client;
    this.reads = new Semaphore(readsAtOnce, true);
  }

  /** For the calls of passes, whose number is bounded already. */
  public static JsonApi forPasses(KubernetesClient client) {
    return new KubernetesJsonApi(client, Integer.MAX_VALUE);
  }

  /**
   * For watches and polls. Hundreds start again at once after an outage. Unpaced, their TLS
   * handshakes time out, which closes connections and so calls for more. Writes never wait here.
   */
  public static JsonApi forBackground(KubernetesClient client) {
    return new KubernetesJsonApi(client, 8);
  }

  @Override
  public Reply call(String method, String path, @Nullable JsonNode body) throws IOException {
    var request = request(method, path, body).timeout(TIMEOUT.toMillis(), MILLISECONDS).build();
    Supplier<CompletableFuture<HttpResponse<String>>> send =
        () -> client.getHttpClient().sendAsync(request, String.class);
    HttpResponse<String> response;
    if (method.equals("GET")) {
      response = ApiActivity.read(() -> inTurn(send));
    } else {
      ApiActivity.beginWrite();
      response = await(send.get(), TIMEOUT);
    }
    return new Reply(response.code(), response.body());
  }

  @Override
  public void stream(String method, String path, @Nullable JsonNode body, Consumer<JsonNode> lines)
      throws IOException {
    var line = new ByteArrayOutputStream();
    AsyncBody.Consumer<List<ByteBuffer>> splitter =
        (buffers, rest) -> {
          for (ByteBuffer buffer : buffers) {
            while (buffer.hasRemaining()) {
              byte next = buffer.get();
              line.write(next);
              if (next == '\n') {
                lines.accept(Json.parse(line.toString(UTF_8)));
                line.reset();
              }
            }
          }
          rest.consume();
        };
    var request = request(method, path, body).forStreaming().build();
    var response = inTurn(() -> client.getHttpClient().consumeBytes(request, splitter));
    try {
      if (!response.isSuccessful()) {
        throw new IOException("HTTP " + response.code() + " from " + path);
      }
      response.body().consume();
      await(response.body().done().copy(), ListWatch.LONGEST_WATCH);
    } catch (IOException | RuntimeException e) {
      // Only then, for it closes the connection, and the next watch would pay for a handshake.
      response.body().cancel();
      throw e;
    }
  }

  private <T> T inTurn(Supplier<CompletableFuture<T>> read) throws IOException {
    try {
      reads.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    try {
      return await(read.get(), TIMEOUT);
    } finally {
      reads.release();
    }
  }

  private HttpRequest.Builder request(String method, String path, @Nullable JsonNode body) {
    String server = client.getMasterUrl().toString().replaceAll("/$", "");
    var request = client.getHttpClient().newHttpRequestBuilder().uri(server + path);
    String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
    return body == null ? request : request.method(method, type, body.toString());
  }

  private static <T> T await(CompletableFuture<T> answer, Duration limit) throws IOException {
    try {
      return answer.get(limit.toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      throw new IOException("the API server did not answer: " + e.getCause(), e);
    } catch (TimeoutException e) {
      answer.cancel(true);
      throw new IOException("the API server did not answer in " + limit.toSeconds() + " s", e);
    } catch (InterruptedException e) {
      answer.cancel(true);
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
