package dev.elected.group;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Limits the passes that run at once over each store. Those of a store that hangs would otherwise
 * each use up a slice, and keep their namespace's other groups waiting.
 */
final class Bulkhead<T> {
  private final int width;
  private final Consumer<T> prompt;
  private final Map<String, Integer> running = new HashMap<>();
  private final Map<T, String> waiting = new LinkedHashMap<>();

  /** {@code prompt} tells one that was turned away to try again. */
  Bulkhead(int width, Consumer<T> prompt) {
    this.width = width;
    this.prompt = prompt;
  }

  /** Nothing, and at once, if the lane is full. */
  <R> Optional<R> run(String lane, T who, Supplier<R> work) {
    if (!enter(lane, who)) {
      return Optional.empty();
    }
    try {
      return Optional.of(work.get());
    } finally {
      leave(lane).ifPresent(prompt);
    }
  }

  private synchronized boolean enter(String lane, T who) {
    if (running.getOrDefault(lane, 0) == width) {
      waiting.put(who, lane);
      return false;
    }
    waiting.remove(who);
    running.merge(lane, 1, Integer::sum);
    return true;
  }

  private synchronized Optional<T> leave(String lane) {
    running.computeIfPresent(lane, (unused, count) -> count == 1 ? null : count - 1);
    Optional<T> next =
        waiting.entrySet().stream()
            .filter(entry -> entry.getValue().equals(lane))
            .map(Map.Entry::getKey)
            .findFirst();
    next.ifPresent(waiting::remove);
    return next;
  }
}
