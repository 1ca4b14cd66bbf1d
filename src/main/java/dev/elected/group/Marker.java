package dev.elected.group;

import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import io.fabric8.kubernetes.client.KubernetesClientException;
import dev.elected.kube.PodPatch;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Marks;
import dev.elected.connect.Json;
import dev.elected.connect.JsonApi;
import dev.elected.connect.Mirror;
import dev.elected.election.Member;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a group's labels and annotations on pods. No two pods ever carry its leader label. */
final class Marker {
  /** Whether a pod had changed meanwhile, and why any other write failed. */
  record Result(boolean raced, String refusal) {
    static final Result DONE = new Result(false, "");
  }

  private final Kube kube;
 private final JsonApi api;
  private @Nullable Set<String> lastSelected;

  Marker(Kube kube, JsonApi api) { this.kube = kube;
    this.api = api;
  }

  Result mark(Standing standing) throws IOException {
    List<GroupPod> pods = standing.field().pods();
    Set<String> selected = pods.stream().map(GroupPod::identity).collect(toSet());
    String leader = standing.leader().map(GroupPod::identity).orElse("");
    long term = standing.term();
    Function<GroupPod, Marks> wanted =
        pod -> {
          if (!selected.contains(pod.identity())) {
            return Marks.NONE;
          }
          int id = standing.record().member(pod.identity()).map(Member::id).orElse(0);
          String role = pod.identity().equals(leader) ? Marks.LEADER : Marks.FOLLOWER;
          return new Marks(role, id, Member.nameIn(leader), term);
        };
    if (selected.equals(lastSelected)
        && pods.stream().allMatch(pod -> pod.marks().equals(wanted.apply(pod)))) {
      return Result.DONE;
    }
    lastSelected = null;
    Result result = apply(standing.field().group(), pods, wanted);
    lastSelected = result.equals(Result.DONE) ? selected : null;
    return result;
  }

  Result clear(Group group) throws IOException {
    return apply(group, List.of(), pod -> Marks.NONE);
  }

  private Result apply(Group group, List<GroupPod> selected, Function<GroupPod, Marks> wanted)
      throws IOException {
    // A fresh list, since a cache may not show the old leader's label, or a pod that has left.
    Map<String, GroupPod> pods = new HashMap<>();
    selected.forEach(pod -> pods.put(pod.name(), pod));
    Mirror.fetch(
            api, group.pods(Marks.roleLabel(group.name())), pod -> GroupPod.from(pod, group.name()))
        .forEach(pod -> pods.put(pod.name(), pod));
    List<GroupPod> wrong =
        pods.values().stream()
            .filter(pod -> !pod.marks().equals(wanted.apply(pod)))
            .sorted(
                comparingInt(pod -> wanted.apply(pod).leads() ? 1 : pod.marks().leads() ? 0 : 2))
            .toList();
    boolean raced = false;
    boolean oldLabelStays = false;
    String refusal = "";
    for (GroupPod pod : wrong) {
      if (oldLabelStays && wanted.apply(pod).leads()) {
        continue;
      }
      Marks marks = wanted.apply(pod);
      try {
        kube.patch(new PodPatch(pod.name(), pod.uid(), pod.version(), marks.labels(group.name()), marks.annotations(group.name())));
      } catch (KubernetesClientException failure) {
        oldLabelStays |= pod.marks().leads() && failure.getCode() != 404;
        raced |= failure.getCode() == 409;
        refusal = KubeErrors.raced(failure) ? refusal : pod.name() + ": " + KubeErrors.causeOf(failure);
      }
    }
    return new Result(raced, refusal);
  }
}
