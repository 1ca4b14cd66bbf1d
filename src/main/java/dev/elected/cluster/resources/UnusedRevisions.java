package dev.elected.cluster.resources;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lets a revision go a while after it was last needed. Until then, the StatefulSet's controller may
 * still make a pod from the template that it last saw.
 */
public final class UnusedRevisions {
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Map<String, Instant> unusedSince = new HashMap<>();

  Set<String> stillKept(Set<String> known, Set<String> needed, Instant now) {
    unusedSince.keySet().removeIf(name -> needed.contains(name) || !known.contains(name));
    return known.stream()
        .filter(
            name ->
                needed.contains(name)
                    || now.isBefore(unusedSince.computeIfAbsent(name, unused -> now).plus(GRACE)))
        .collect(Collectors.toSet());
  }

  void forget() {
    unusedSince.clear();
  }
}
