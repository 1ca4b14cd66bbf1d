package dev.elected.group.resources;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.GroupPod.PodPhase;
import dev.elected.candidacy.RoleLabels;
import dev.elected.connect.JsonApi;
import dev.elected.election.RosterEntry;
import dev.elected.group.model.ElectionState;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.PodPatch;
import dev.elected.kube.lite.ListWatch;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a group's labels and annotations on pods. No two pods ever carry its leader label. */
public final class PodLabeler {
  /**
   * What stood in the way of the writes.
   *
   * @param raced whether a pod had changed meanwhile
   * @param holdsStatus whether such a pod runs, or has or is to have the leader label
   * @param refusal why any other write failed
   */
  public record Result(boolean raced, boolean holdsStatus, String refusal) {
    static final Result DONE = new Result(false, false, "");
  }

  private final Kube kube;
  private final JsonApi api;
  private @Nullable Set<String> lastSelected;

  public PodLabeler(Kube kube, JsonApi api) {
    this.kube = kube;
    this.api = api;
  }

  public Result label(ElectionState state) throws IOException {
    List<GroupPod> pods = state.candidates().pods();
    Set<String> selected = pods.stream().map(GroupPod::identity).collect(toSet());
    String leader = state.leader().map(GroupPod::identity).orElse("");
    long term = state.term();
    Function<GroupPod, RoleLabels> wanted =
        pod -> {
          if (!selected.contains(pod.identity())) {
            return RoleLabels.NONE;
          }
          int id = state.record().idOf(pod.identity());
          String role = pod.identity().equals(leader) ? RoleLabels.LEADER : RoleLabels.FOLLOWER;
          return new RoleLabels(role, id, RosterEntry.nameIn(leader), term);
        };
    if (selected.equals(lastSelected)
        && pods.stream().allMatch(pod -> pod.roleLabels().equals(wanted.apply(pod)))) {
      return Result.DONE;
    }
    lastSelected = null;
    Result result = apply(state.candidates().group(), pods, wanted);
    lastSelected = result.equals(Result.DONE) ? selected : null;
    return result;
  }

  public Result clear(Group group) throws IOException {
    return apply(group, List.of(), pod -> RoleLabels.NONE);
  }

  private Result apply(Group group, List<GroupPod> selected, Function<GroupPod, RoleLabels> wanted)
      throws IOException {
    // A fresh list, since a cache may not show the old leader's label, or a pod that has left.
    Map<String, GroupPod> pods = new HashMap<>();
    selected.forEach(pod -> pods.put(pod.name(), pod));
    ListWatch.fetch(
            api,
            group.pods(RoleLabels.roleLabel(group.name())),
            pod -> GroupPod.from(pod, group.name()))
        .forEach(pod -> pods.put(pod.name(), pod));
    List<GroupPod> wrong =
        pods.values().stream()
            .filter(pod -> !pod.roleLabels().equals(wanted.apply(pod)))
            .sorted(
                comparingInt(
                    pod -> wanted.apply(pod).leads() ? 1 : pod.roleLabels().leads() ? 0 : 2))
            .toList();
    boolean raced = false;
    boolean holdsStatus = false;
    boolean oldLabelStays = false;
    String refusal = "";
    for (GroupPod pod : wrong) {
      if (oldLabelStays && wanted.apply(pod).leads()) {
        continue;
      }
      RoleLabels roleLabels = wanted.apply(pod);
      try {
        kube.patch(
            new PodPatch(
                pod.name(),
                pod.uid(),
                pod.version(),
                roleLabels.labels(group.name()),
                roleLabels.annotations(group.name())));
      } catch (KubernetesClientException failure) {
        if (failure.getCode() <= 0) {
          throw failure; // No answer came, and the other pods would each wait as long.
        }
        oldLabelStays |= pod.roleLabels().leads() && failure.getCode() != 404;
        boolean changed = failure.getCode() == 409;
        raced |= changed;
        holdsStatus |= changed && (runs(pod) || pod.roleLabels().leads() || roleLabels.leads());
        refusal =
            KubeErrors.raced(failure) ? refusal : pod.name() + ": " + KubeErrors.causeOf(failure);
      }
    }
    return new Result(raced, holdsStatus, refusal);
  }

  private static boolean runs(GroupPod pod) {
    return pod.phase() == PodPhase.RUNNING || pod.phase() == PodPhase.READY;
  }
}
