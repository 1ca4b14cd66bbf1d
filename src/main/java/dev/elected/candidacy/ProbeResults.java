package dev.elected.candidacy;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The health of a group's pods, by identity.
 *
 * @param blind whether most nodes were silent in the last full round, which points at the prober
 * @param complete whether the last round probed every pod
 */
public record ProbeResults(Map<String, PodHealth> health, boolean blind, boolean complete) {
  public static final ProbeResults NONE = new ProbeResults(Map.of(), false, true);

  public PodHealth of(GroupPod pod) {
    return health.getOrDefault(pod.identity(), PodHealth.UNKNOWN);
  }

  /** The health of each of those pods, whether or not it has been probed yet. */
  public Map<String, PodHealth> of(List<GroupPod> pods) {
    return pods.stream().collect(toMap(GroupPod::identity, this::of));
  }

  /** All that a choice between rounds can depend on. A load counts only against the limit. */
  public Object verdicts(@Nullable Double maxLoad) {
    Map<String, List<Object>> verdicts = new HashMap<>();
    health.forEach(
        (identity, one) -> {
          Double load = one.last().load();
          boolean overloaded = load != null && maxLoad != null && load > maxLoad;
          verdicts.put(identity, List.of(one.fitness(), one.trouble(), one.silences(), overloaded));
        });
    return List.of(verdicts, blind);
  }

  boolean covers(GroupPod pod) {
    return health.containsKey(pod.identity());
  }

  /** After a round that probed some or all of those pods. */
  public ProbeResults after(List<GroupPod> pods, Map<GroupPod, CallResult> round) {
    boolean all = round.size() == pods.size();
    boolean nowBlind = all && mostlySilent(round);
    Map<String, PodHealth> next = new HashMap<>();
    for (GroupPod pod : pods) {
      CallResult result = round.get(pod);
      if (result == null) {
        next.put(pod.identity(), of(pod));
      } else if (nowBlind && !result.answered()) {
        next.put(pod.identity(), of(pod).afterBlindRound());
      } else {
        next.put(pod.identity(), of(pod).after(result));
      }
    }
    return new ProbeResults(Map.copyOf(next), nowBlind, all);
  }

  /**
   * Silence that Kubernetes confirms, by taking a pod's readiness away, is no sign of blindness.
   */
  private static boolean mostlySilent(Map<GroupPod, CallResult> round) {
    boolean anyReady =
        round.keySet().stream().anyMatch(pod -> pod.phase() == GroupPod.PodPhase.READY);
    Set<String> heard =
        round.entrySet().stream()
            .filter(entry -> entry.getValue().answered())
            .map(entry -> entry.getKey().node())
            .collect(toSet());
    long silent =
        round.keySet().stream()
            .filter(pod -> !anyReady || pod.phase() == GroupPod.PodPhase.READY)
            .map(GroupPod::node)
            .distinct()
            .filter(node -> !heard.contains(node))
            .count();
    return silent > heard.size();
  }
}
