package dev.elected.plugin.kubectl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Terminal;
import dev.elected.support.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows some lists on the API server, change by change. A watch that ends is begun again from a
 * new listing, so it lasts through timeouts and outages; only a refusal ends it.
 */
public final class Watch implements AutoCloseable {
  private record Change(String path, List<JsonNode> items, @Nullable CommandFailure failure) {}

  private final Kubectl kubectl;
  private final BlockingQueue<Change> changes = new LinkedBlockingQueue<>();
  private final Map<String, List<JsonNode>> lists = new HashMap<>();
  private final Set<Process> processes = new CopyOnWriteArraySet<>();
  private volatile boolean closed;

  /** Each path has a query. Returns once all are listed. */
  public Watch(Kubectl kubectl, String... paths) {
    this.kubectl = kubectl;
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    var listings =
        Stream.of(paths).map(path -> Kubectl.inBackground(() -> kubectl.raw(path))).toList();
    for (int i = 0; i < paths.length; i++) {
      String path = paths[i];
      JsonNode listing = Kubectl.resultOf(listings.get(i));
      lists.put(path, listing.path("items").valueStream().toList());
      Threads.start("watch", () -> follow(path, listing));
    }
  }

  public List<JsonNode> items(String path) {
    return lists.getOrDefault(path, List.of());
  }

  /** Takes in one change. Returns false if none came in that time. */
  public boolean advance(Duration patience) throws InterruptedException {
    Change change = changes.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
    if (change == null) {
      return false;
    }
    if (change.failure() != null) {
      throw change.failure();
    }
    lists.put(change.path(), change.items());
    return true;
  }

  /** Takes in every change that has come. */
  public void catchUp() throws InterruptedException {
    while (!changes.isEmpty()) {
      advance(Duration.ZERO);
    }
  }

  private void follow(String path, JsonNode first) {
    try {
      for (JsonNode listing = first; !closed; listing = listAgain(path)) {
        stream(path, listing);
      }
    } catch (CommandFailure refusal) {
      changes.add(new Change(path, List.of(), refusal));
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  private JsonNode listAgain(String path) throws InterruptedException {
    for (boolean told = false; ; told = true) {
      Thread.sleep(1000);
      try {
        JsonNode listing = kubectl.raw(path);
        changes.add(new Change(path, listing.path("items").valueStream().toList(), null));
        return listing;
      } catch (CommandFailure failure) {
        if (closed
            || failure.message().matches("(?s).*\\((Forbidden|Unauthorized|NotFound)\\).*")) {
          throw failure;
        }
        if (!told) {
          Terminal.warn("still trying: " + failure.message());
        }
      }
    }
  }

  private void stream(String path, JsonNode listing) {
    Map<String, JsonNode> items = new LinkedHashMap<>();
    listing.path("items").forEach(item -> items.put(item.at("/metadata/uid").asText(), item));
    String from = "&watch=true&resourceVersion=" + listing.at("/metadata/resourceVersion").asText();
    Process process =
        Kubectl.start(
            kubectl
                .command(List.of("get", "--raw", path + from))
                .redirectError(ProcessBuilder.Redirect.DISCARD));
    processes.add(process);
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      while (!closed) {
        JsonNode event = Kubectl.parse(requireNonNullElse(lines.readLine(), "{}"));
        String uid = event.at("/object/metadata/uid").asText();
        if (uid.isEmpty()) {
          return;
        } else if (event.path("type").asText().equals("DELETED")) {
          items.remove(uid);
        } else {
          items.put(uid, event.path("object"));
        }
        changes.add(new Change(path, List.copyOf(items.values()), null));
      }
    } catch (IOException | CommandFailure brokenOff) {
      // The next listing makes up for what was missed.
    } finally {
      process.destroy();
      processes.remove(process);
    }
  }

  @Override
  public void close() {
    closed = true;
    processes.forEach(Process::destroy);
  }
}
