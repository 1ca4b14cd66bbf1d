package dev.elected.group.pods;

import static java.util.Objects.requireNonNull;

import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.RoleLabels;
import dev.elected.candidacy.Selectors;
import dev.elected.connect.JsonApi;
import dev.elected.kube.LabelSelectors;
import dev.elected.kube.ResourceId;
import dev.elected.kube.lite.ListWatch;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pods that one group's passes work on, under whichever selector it has. */
public final class GroupPods implements AutoCloseable {
  private final PodCache cache;
  private final JsonApi api;
  private final Runnable changed;
  private @Nullable SelectedPods selection;
  private String selector = "";
  private boolean cacheInDoubt;

  public GroupPods(PodCache cache, JsonApi api, Runnable changed) {
    this.cache = cache;
    this.api = api;
    this.changed = changed;
  }

  /**
   * Returns what is wrong with the group's selector, if anything is. The group then runs on with
   * the pods that it has labelled.
   */
  public Optional<String> follow(Group group) {
    try {
      select(group, Selectors.text(group), LabelSelectors.of(group.spec().selector()));
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      String label = RoleLabels.roleLabel(group.name());
      select(group, label, LabelSelectors.having(label));
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private void select(Group group, String text, LabelSelector selecting) {
    SelectedPods before = selection;
    if (!text.equals(selector)) {
      selection = cache.select(new ResourceId(group.namespace(), group.name()), selecting, changed);
      Optional.ofNullable(before).ifPresent(SelectedPods::close);
      selector = text;
      cacheInDoubt = before != null || !group.hasStarted();
    }
  }

  /**
   * Nothing until the namespace's pods have been listed. The cache may not show yet what was done
   * to pods just before the selector was written, so they are read live until it agrees.
   */
  public Optional<List<GroupPod>> read(Group group) throws IOException {
    Optional<List<GroupPod>> cached = requireNonNull(selection).items();
    if (cached.isEmpty() || !cacheInDoubt) {
      return cached;
    }
    List<GroupPod> live = fetch(group, selector);
    cacheInDoubt = !Set.copyOf(live).equals(Set.copyOf(cached.get()));
    return Optional.of(live);
  }

  /** Those that have the group's role label now. */
  public List<GroupPod> labelled(Group group) throws IOException {
    return fetch(group, RoleLabels.roleLabel(group.name()));
  }

  private List<GroupPod> fetch(Group group, String text) throws IOException {
    return ListWatch.fetch(api, group.pods(text), pod -> GroupPod.from(pod, group.name()));
  }

  /** Why the pods have not been kept current for some time, if they have not. */
  public Optional<String> staleness() {
    return requireNonNull(selection).staleness();
  }

  @Override
  public void close() {
    Optional.ofNullable(selection).ifPresent(SelectedPods::close);
  }
}
