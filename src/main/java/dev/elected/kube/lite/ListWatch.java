package dev.elected.kube.lite;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.connect.JsonApi;
import dev.elected.support.Repeating;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows a Kubernetes list, keeping only a small digest of each object. */
public final class ListWatch<T> implements AutoCloseable {
  /** A healthy watch ends sooner than this. */
  public static final Duration LONGEST_WATCH = Duration.ofSeconds(130);

  private static final int PAGE = 100;
  private static final int TRIES_OF_A_LATER_PAGE = 3;
  private static final Duration STALE = Duration.ofSeconds(5);

  /** Told of each change, on the watch's thread. */
  public interface ListListener<T> {
    /** The objects were listed anew, or could not be. */
    void listed();

    /** Either is null for an object that is new, or gone. */
    void changed(@Nullable T before, @Nullable T after);
  }

  private record OnNews<T>(BiPredicate<T, T> alike, Runnable news) implements ListListener<T> {
    @Override
    public void listed() {
      news.run();
    }

    @Override
    public void changed(@Nullable T before, @Nullable T after) {
      if (before == null || after == null || !alike.test(before, after)) {
        news.run();
      }
    }
  }

  private final JsonApi api;
  private final String list;
  private final Function<JsonNode, T> digest;
  private final ListListener<T> listener;
  private final Repeating follower;
  private volatile @Nullable Map<String, T> items;
  private volatile String failure = "";
  private volatile String version = "";
  private volatile long failingSince;

  /** Follows {@code list}, a path with a query, and calls {@code changed} after each change. */
  public ListWatch(JsonApi api, String list, Function<JsonNode, T> digest, Runnable changed) {
    this(api, list, digest, (one, other) -> false, changed);
  }

  /** An object that changes and stays {@code alike} is updated without a call. */
  public ListWatch(
      JsonApi api,
      String list,
      Function<JsonNode, T> digest,
      BiPredicate<T, T> alike,
      Runnable changed) {
    this(api, list, digest, new OnNews<>(alike, changed));
  }

  public ListWatch(
      JsonApi api, String list, Function<JsonNode, T> digest, ListListener<T> listener) {
    this.api = api;
    this.list = list;
    this.digest = digest;
    this.listener = listener;
    this.follower = Repeating.start("watch", Duration.ofMillis(500), this::follow);
  }

  /** The objects as last seen; nothing until the first list has come. */
  public synchronized Optional<List<T>> items() {
    return Optional.ofNullable(items).map(known -> List.copyOf(known.values()));
  }

  public synchronized Optional<T> item(String name) {
    return Optional.ofNullable(items).map(known -> known.get(name));
  }

  /** Why the latest list failed; empty if it did not. */
  public String failure() {
    return failure;
  }

  /** Why the items have not been kept current for some time, if they have not. */
  public Optional<String> staleness() {
    String cause = failure;
    return Optional.of(cause)
        .filter(unused -> !cause.isEmpty() && System.nanoTime() - failingSince > STALE.toNanos());
  }

  /** The objects as they are now, for a decision that a stale view would get wrong. */
  public static <T> List<T> fetch(JsonApi api, String list, Function<JsonNode, T> digest)
      throws IOException {
    Map<String, T> found = new HashMap<>();
    list(api, list, digest, found);
    return List.copyOf(found.values());
  }

  private void follow() throws IOException {
    if (version.isEmpty()) {
      try {
        Map<String, T> found = new HashMap<>();
        version = list(api, list, digest, found);
        items = found;
        failure = "";
      } catch (IOException | RuntimeException e) {
        failingSince = failure.isEmpty() ? System.nanoTime() : failingSince;
        failure = String.valueOf(e.getMessage());
        throw e;
      } finally {
        listener.listed();
      }
    }
    while (!version.isEmpty() && !Thread.currentThread().isInterrupted()) {
      int seconds = ThreadLocalRandom.current().nextInt(60, 120);
      String query = "&watch=true&allowWatchBookmarks=true&timeoutSeconds=" + seconds;
      long began = System.nanoTime();
      try {
        api.stream("GET", list + query + "&resourceVersion=" + version, null, this::apply);
      } catch (IOException | RuntimeException e) {
        version = "";
        throw e;
      }
      if (System.nanoTime() - began < Duration.ofSeconds(1).toNanos()) {
        // A proxy may end every watch with no error, and no change would ever arrive.
        version = "";
        throw new IOException("the watch of " + list + " ended at once");
      }
    }
  }

  private void apply(JsonNode event) {
    JsonNode object = event.path("object");
    String type = event.path("type").asText();
    version = type.equals("ERROR") ? "" : object.at("/metadata/resourceVersion").asText();
    Map<String, T> known = items;
    if (known != null && !type.equals("ERROR") && !type.equals("BOOKMARK")) {
      T after = type.equals("DELETED") ? null : digest.apply(object);
      T before;
      synchronized (this) {
        before = after == null ? known.remove(name(object)) : known.put(name(object), after);
      }
      if (before != null || after != null) {
        listener.changed(before, after);
      }
    }
  }

  private static <T> String list(
      JsonApi api, String list, Function<JsonNode, T> digest, Map<String, T> found)
      throws IOException {
    String more = "";
    while (true) {
      JsonNode page = page(api, list, more).json();
      page.path("items").forEach(item -> found.put(name(item), digest.apply(item)));
      more = page.at("/metadata/continue").asText();
      if (more.isEmpty()) {
        return page.at("/metadata/resourceVersion").asText();
      }
    }
  }

  /** One page that times out must not cost all those before it, or a long list may never end. */
  private static JsonApi.Reply page(JsonApi api, String list, String more) throws IOException {
    for (int tries = more.isEmpty() ? 1 : TRIES_OF_A_LATER_PAGE; ; tries--) {
      try {
        return api.call("GET", list + "&limit=" + PAGE + "&continue=" + more, null);
      } catch (IOException unanswered) {
        if (tries == 1 || Thread.currentThread().isInterrupted()) {
          throw unanswered;
        }
      }
    }
  }

  private static String name(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  @Override
  public void close() {
    follower.close();
  }
}
