package dev.elected.cluster.resources;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Lets objects go a while after they were last needed. */
public final class GracePeriod {
  private final Duration length;
  private final Map<String, Instant> unusedSince = new HashMap<>();

  private GracePeriod(Duration length) {
    this.length = length;
  }

  /** The StatefulSet's controller may still make a pod from the template that it last saw. */
  public static GracePeriod ofRevisions() {
    return new GracePeriod(Duration.ofSeconds(10));
  }

  /**
   * Outlasts the cluster's DNS cache and the server's. A Service that is made again has another
   * address, so its member would vote while its peers cannot reach it.
   */
  public static GracePeriod ofServices() {
    return new GracePeriod(Duration.ofSeconds(40));
  }

  Set<String> stillKept(Set<String> known, Set<String> needed, Instant now) {
    unusedSince.keySet().removeIf(name -> needed.contains(name) || !known.contains(name));
    return known.stream()
        .filter(
            name ->
                needed.contains(name)
                    || now.isBefore(unusedSince.computeIfAbsent(name, unused -> now).plus(length)))
        .collect(Collectors.toSet());
  }

  /** Whether an object is yet to be let go. */
  public boolean isRunning() {
    return !unusedSince.isEmpty();
  }

  void forget() {
    unusedSince.clear();
  }
}
