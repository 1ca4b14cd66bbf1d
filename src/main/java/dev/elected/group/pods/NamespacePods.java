package dev.elected.group.pods;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.elected.connect.JsonApi;
import dev.elected.kube.KubeReader;
import dev.elected.kube.lite.ListWatch;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows all pods of one namespace, and hands each change to the groups that it concerns. */
final class NamespacePods implements ListWatch.ListListener<CachedPod>, AutoCloseable {
  private final SetMultimap<Optional<Map.Entry<String, String>>, SelectedPods> byLabel =
      HashMultimap.create();
  private final Map<String, CachedPod> pods = new ConcurrentHashMap<>();
  private final Runnable listedAnew;
  private final Runnable endUrgentWork;
  private final ListWatch<CachedPod> watch;
  private volatile boolean listed;
  private String failure = "";

  NamespacePods(JsonApi api, String namespace, Runnable listedAnew, Runnable endUrgentWork) {
    this.endUrgentWork = endUrgentWork;
    this.listedAnew = listedAnew;
    synchronized (this) {
      watch =
          new ListWatch<>(
              api,
              KubeReader.path(namespace, Pod.class) + "?labelSelector=",
              CachedPod::from,
              this);
    }
  }

  ListWatch<CachedPod> watch() {
    return watch;
  }

  boolean isListed() {
    return listed;
  }

  Optional<CachedPod> get(String name) {
    return Optional.ofNullable(pods.get(name));
  }

  synchronized <T> Optional<T> whenListed(Supplier<T> read) {
    return listed ? Optional.of(read.get()) : Optional.empty();
  }

  synchronized void add(SelectedPods selection) {
    byLabel.put(selection.requiredLabel(), selection);
    pods.forEach(selection::update);
  }

  /** Returns whether no group is left. */
  synchronized boolean remove(SelectedPods selection) {
    byLabel.remove(selection.requiredLabel(), selection);
    return byLabel.isEmpty();
  }

  @Override
  public void listed() {
    try {
      if (takeInList()) {
        listedAnew.run();
      }
    } finally {
      endUrgentWork.run();
    }
  }

  /** Returns false for a failure that the groups know of. */
  private synchronized boolean takeInList() {
    String before = failure;
    failure =
        watch.failure().isEmpty() ? "" : "failing, and stale: " + watch.staleness().isPresent();
    if (!failure.isEmpty()) {
      return !failure.equals(before);
    }
    Map<String, CachedPod> now = new HashMap<>();
    watch.items().orElseThrow().forEach(pod -> now.put(pod.pod().name(), pod));
    pods.keySet().retainAll(now.keySet());
    pods.putAll(now);
    byLabel.values().forEach(SelectedPods::clear);
    pods.forEach((name, pod) -> concerned(pod).forEach(selection -> selection.update(name, pod)));
    listed = true;
    return true;
  }

  @Override
  public void changed(@Nullable CachedPod before, @Nullable CachedPod after) {
    takeIn(before, after).forEach(SelectedPods::announce);
  }

  private synchronized List<SelectedPods> takeIn(
      @Nullable CachedPod before, @Nullable CachedPod after) {
    String name = requireNonNullElse(after, before).pod().name();
    pods.compute(name, (unused, old) -> after);
    return Stream.of(before, after)
        .filter(Objects::nonNull)
        .flatMap(this::concerned)
        .distinct()
        .filter(selection -> selection.update(name, after))
        .toList();
  }

  private Stream<SelectedPods> concerned(CachedPod pod) {
    return Stream.concat(
            pod.labels().entrySet().stream().map(Optional::of),
            Stream.of(Optional.<Map.Entry<String, String>>empty()))
        .flatMap(label -> byLabel.get(label).stream());
  }

  @Override
  public void close() {
    watch.close();
    endUrgentWork.run();
  }
}
