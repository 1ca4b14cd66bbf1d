package dev.elected.cluster.migration;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.cluster.model.PodStates;
import dev.elected.engine.Engine;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.PodPatch;
import dev.elected.quorum.Action;
import dev.elected.quorum.member.PodState;
import dev.elected.support.CanonicalJson;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Stops and starts one old member's pod.
 *
 * <p>A pod that runs is stopped by giving its containers an image name that cannot be valid, and is
 * deleted only at the end. So its address stays, and refuses connections at once. kazoo walks
 * through the addresses that it resolved long ago, and waits a whole session for a silent one.
 */
record OldPodControl(Pod pod) {
  private static final String NO_IMAGE = "#stopped";
  private static final String STOPPED_AT = "elected.dev/stopped-at";

  /** The chart's admission policy lets the operator delete only a pod that has it. */
  private static final String DELETED_FOR = "elected.dev/stopped-for";

  /** Beyond its grace period. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private boolean isGated() {
    return pod.getSpec().getSchedulingGates().contains(Fence.GATE);
  }

  private boolean hasNoImage() {
    return pod.getSpec().getContainers().stream()
        .allMatch(one -> one.getImage().endsWith(NO_IMAGE));
  }

  private boolean allContainers(Predicate<ContainerState> test) {
    List<ContainerStatus> statuses = pod.getStatus().getContainerStatuses();
    return !statuses.isEmpty() && statuses.stream().map(ContainerStatus::getState).allMatch(test);
  }

  private boolean waitsWithNoImage(String reasons) {
    return hasNoImage()
        && allContainers(
            state ->
                state.getWaiting() != null
                    && String.valueOf(state.getWaiting().getReason()).matches(reasons));
  }

  /**
   * Only a kubelet that has seen the new spec says so. It soon backs off, which proves nothing, so
   * a pod whose stop was missed is deleted after all.
   */
  private boolean hasStopped() {
    return waitsWithNoImage("InvalidImageName");
  }

  /** Whether it runs nothing, and will not unless the operator lets it. */
  boolean isHeld() {
    return isGated() || waitsWithNoImage("InvalidImageName|CrashLoopBackOff");
  }

  /** Whether it would start without its data. */
  boolean isDiskless() {
    return isGated() && PodStates.claimsOf(pod).isEmpty();
  }

  /** To the planner, a pod that has stopped is the next pod, and held. */
  private String uid() {
    return pod.getMetadata().getUid() + (hasStopped() ? NO_IMAGE : "");
  }

  PodState state(Engine engine, Instant now) {
    PodState state = PodStates.read(pod, engine, now).withUid(uid());
    if (!hasNoImage() || isHeld() || state.terminating()) {
      return state;
    }
    boolean overdue =
        Optional.ofNullable(pod.getMetadata().getAnnotations().get(STOPPED_AT))
            .map(
                at ->
                    Instant.parse(at)
                        .plus(PATIENCE)
                        .plusSeconds(pod.getSpec().getTerminationGracePeriodSeconds()))
            .filter(now::isAfter)
            .isPresent();
    return state.withLife(overdue ? PodState.Life.OVERDUE : PodState.Life.TERMINATING);
  }

  /** Does nothing unless this is still the pod that was planned on. */
  void perform(Action action, Kube kube, Instant now) {
    if (action.equals(new Action.StopOldPod(action.member(), uid())) && !stopInPlace(kube, now)) {
      delete(kube);
    } else if (action.equals(new Action.ReleaseOldPod(action.member(), uid()))) {
      ObjectNode patch = withImages(image -> image.replace(NO_IMAGE, ""));
      patch
          .withObjectProperty("spec")
          .set(
              "schedulingGates",
              Json.tree(
                  pod.getSpec().getSchedulingGates().stream()
                      .filter(gate -> !gate.equals(Fence.GATE))
                      .toList()));
      kube.patchNamed(pod, patch);
    }
  }

  void delete(Kube kube) {
    kube.patch(PodPatch.of(pod, Map.of(DELETED_FOR, kube.owner().name()), Map.of()));
    kube.deleteNamed(pod);
  }

  /** Returns false for a pod that does not run, and where a policy on images forbids it. */
  private boolean stopInPlace(Kube kube, Instant now) {
    if (!allContainers(state -> state.getRunning() != null)) {
      return false;
    }
    ObjectNode patch = withImages(image -> image + NO_IMAGE);
    patch.withObject("/metadata/annotations").put(STOPPED_AT, now.toString());
    try {
      kube.patchNamed(pod, patch);
      return true;
    } catch (KubernetesClientException failure) {
      if (!KubeErrors.rejected(failure)) {
        throw failure;
      }
      return false;
    }
  }

  private ObjectNode withImages(UnaryOperator<String> change) {
    ObjectNode patch = Json.object();
    ArrayNode containers = patch.putObject("spec").putArray("containers");
    pod.getSpec()
        .getContainers()
        .forEach(
            one ->
                containers.add(
                    CanonicalJson.MAPPER
                        .<ObjectNode>valueToTree(one)
                        .put("image", change.apply(one.getImage()))));
    return patch;
  }
}
