package dev.elected.group.pods;

import dev.elected.candidacy.GroupPod;
import dev.elected.kube.LabelSelectors;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One group's pods, kept current until it is closed. */
final class SelectedPods implements AutoCloseable {
  private final NamespacePods source;
  private final String group;
  private final LabelSelector selector;
  private final Runnable changed;
  private final Consumer<SelectedPods> release;
  private final Map<String, GroupPod> pods = new HashMap<>();

  SelectedPods(
      NamespacePods source,
      String group,
      LabelSelector selector,
      Runnable changed,
      Consumer<SelectedPods> release) {
    this.source = source;
    this.group = group;
    this.selector = selector;
    this.changed = changed;
    this.release = release;
  }

  /** As last seen; nothing until the namespace's pods have been listed. */
  Optional<List<GroupPod>> items() {
    return source.whenListed(() -> List.copyOf(pods.values()));
  }

  /** Why the pods have not been kept current for some time, if they have not. */
  Optional<String> staleness() {
    return source.watch().staleness();
  }

  /** A label that each of its pods has, if the selector names one. */
  Optional<Map.Entry<String, String>> requiredLabel() {
    return selector.getMatchLabels().entrySet().stream().findFirst();
  }

  /** Takes in a pod's new state. Returns whether that is news to the group. */
  boolean update(String name, @Nullable CachedPod pod) {
    if (pod == null || !LabelSelectors.selects(selector, pod.labels())) {
      return pods.remove(name) != null;
    }
    GroupPod now = pod.in(group);
    GroupPod before = pods.put(name, now);
    return before == null || !before.isLike(now);
  }

  void clear() {
    pods.clear();
  }

  void announce() {
    changed.run();
  }

  @Override
  public void close() {
    release.accept(this);
  }
}
