package dev.elected.group.pods;

import dev.elected.candidacy.GroupPod;
import dev.elected.connect.JsonApi;
import dev.elected.kube.ResourceId;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The pods of each namespace that has a group. A watch for each group would have the API server
 * test every change of a pod against every group. It lasts one term of the operator, so that no
 * leader is deposed on what a standby saw before it was cut off.
 */
public final class PodCache {
  private final JsonApi api;
  private final Consumer<String> listed;
  private final Supplier<Runnable> beginUrgentWork;
  private final Map<String, NamespacePods> namespaces = new ConcurrentHashMap<>();

  /**
   * Follows no namespace until a group selects in it.
   *
   * @param listed takes a namespace whose pods were listed anew, or could not be
   * @param beginUrgentWork is asked as a namespace's first list begins, and its result run at the
   *     end
   */
  public PodCache(JsonApi api, Consumer<String> listed, Supplier<Runnable> beginUrgentWork) {
    this.beginUrgentWork = beginUrgentWork;
    this.api = api;
    this.listed = listed;
  }

  /** Calls {@code changed} whenever one of those pods does, in a way that matters to the group. */
  synchronized SelectedPods select(ResourceId group, LabelSelector selector, Runnable changed) {
    String namespace = group.namespace();
    NamespacePods pods =
        namespaces.computeIfAbsent(
            namespace,
            unused ->
                new NamespacePods(
                    api, namespace, () -> listed.accept(namespace), beginUrgentWork.get()));
    var selection =
        new SelectedPods(
            pods, group.name(), selector, changed, closed -> release(namespace, pods, closed));
    pods.add(selection);
    return selection;
  }

  private synchronized void release(String namespace, NamespacePods pods, SelectedPods selection) {
    if (pods.remove(selection)) {
      namespaces.remove(namespace, pods);
      pods.close();
    }
  }

  /** Whether that pod is known to be gone, or to fail the test. */
  public boolean lacks(ResourceId group, String pod, Predicate<GroupPod> test) {
    NamespacePods pods = namespaces.get(group.namespace());
    return pods != null
        && pods.isListed()
        && pods.get(pod).map(found -> found.in(group.name())).filter(test).isEmpty();
  }
}
