package dev.elected.kube.queue;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The passes of one priority. Flows take turns, and within a flow the oldest pass is next. */
final class Lane {
  /** The resources of one kind in one namespace. */
  record Flow(String kind, String namespace) {}

  record Pass(Flow flow, Runnable work) {}

  static final int BURST = 20;
  private static final int SLOTS_PER_FLOW = 4;

  private final Map<Flow, Set<Pass>> waiting = new LinkedHashMap<>();
  private final Multiset<Flow> slots = HashMultiset.create();
  private final Multiset<String> waitingByNamespace = HashMultiset.create();

  private final Duration pace;
  private int tokens = BURST;

  /** After a burst, one pass starts for each {@code pace}, unless that is zero. */
  Lane(Duration pace) {
    this.pace = pace;
  }

  Duration pace() {
    return pace;
  }

  /** Returns whether that was the first to be missing. */
  boolean spendToken() {
    return !pace.isZero() && tokens-- == BURST;
  }

  /** Returns whether any is still missing. */
  boolean earnToken() {
    return ++tokens < BURST;
  }

  void add(Pass pass) {
    waiting.computeIfAbsent(pass.flow(), unused -> new LinkedHashSet<>()).add(pass);
    waitingByNamespace.add(pass.flow().namespace());
  }

  /** Returns whether it was still waiting. */
  boolean remove(Pass pass) {
    Set<Pass> flow = waiting.get(pass.flow());
    if (flow == null || !flow.remove(pass)) {
      return false;
    }
    waitingByNamespace.remove(pass.flow().namespace());
    if (flow.isEmpty()) {
      waiting.remove(pass.flow());
    }
    return true;
  }

  /** Gives the next pass a slot, unless that many are taken. */
  Optional<Pass> take(int width) {
    Optional<Pass> next =
        slots.size() >= width || tokens == 0
            ? Optional.empty()
            : waiting.entrySet().stream()
                .filter(flow -> slots.count(flow.getKey()) < SLOTS_PER_FLOW)
                .findFirst()
                .map(flow -> flow.getValue().iterator().next());
    next.ifPresent(
        pass -> {
          remove(pass);
          slots.add(pass.flow());
          Optional.ofNullable(waiting.remove(pass.flow()))
              .ifPresent(rest -> waiting.put(pass.flow(), rest));
        });
    return next;
  }

  void release(Pass pass) {
    slots.remove(pass.flow());
  }

  int waitingIn(String namespace) {
    return waitingByNamespace.count(namespace);
  }

  boolean isIdle() {
    return slots.isEmpty();
  }
}
