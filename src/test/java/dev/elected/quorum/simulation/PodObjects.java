package dev.elected.quorum.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Placement;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.simulation.Kubernetes.Pod;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateRunning;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The model's pods, as the API server would show them. */
final class PodObjects {
  private static final int GRACE_SECONDS = 20;
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final Kubernetes kube;
  private final Model model;
  private final Map<Pod, ObjectMeta> metadata = new HashMap<>();

  PodObjects(Kubernetes kube, Model model) {
    this.kube = kube;
    this.model = model;
  }

  static Instant at(long second) {
    return START.plusSeconds(second);
  }

  void created(Pod pod, PodTemplateSpec template) {
    metadata.put(
        pod,
        new ObjectMetaBuilder(template.getMetadata())
            .withName("db-" + pod.id)
            .withNamespace(SimulatedApi.NAMESPACE)
            .withUid(pod.uid)
            .withResourceVersion("1")
            .withCreationTimestamp(at(kube.now).toString())
            .build());
  }

  /** As the scheduler would read the template. */
  Optional<Placement> placementIn(PodTemplateSpec template) {
    Optional<String> node =
        Json.tree(template)
            .findPath("matchFields")
            .at("/0/values")
            .valueStream()
            .map(JsonNode::asText)
            .findFirst();
    Optional<MemberId> leaving =
        kube.pods.values().stream()
            .filter(
                pod ->
                    metadata.containsKey(pod) && labelsOf(pod).containsKey("elected.dev/leaving"))
            .map(pod -> pod.id)
            .findFirst();
    return MemberId.parse(
            template.getMetadata().getAnnotations().getOrDefault("elected.dev/placed-for", ""))
        .map(id -> new Placement(id, node, leaving, List.of()));
  }

  Map<String, String> labelsOf(Pod pod) {
    return metadata.get(pod).getLabels();
  }

  void patch(Pod pod, JsonNode patch) {
    merge(labelsOf(pod), patch.path("labels"));
    merge(metadata.get(pod).getAnnotations(), patch.path("annotations"));
  }

  private static void merge(Map<String, String> into, JsonNode patch) {
    patch
        .properties()
        .forEach(field -> into.compute(field.getKey(), (key, old) -> field.getValue().textValue()));
  }

  io.fabric8.kubernetes.api.model.Pod of(Pod pod) {
    var object = new io.fabric8.kubernetes.api.model.Pod();
    object.setMetadata(
        new ObjectMetaBuilder(metadata.get(pod))
            .withDeletionTimestamp(
                pod.terminating() ? at(pod.deletedAt + GRACE_SECONDS).toString() : null)
            .build());
    object.setSpec(new PodSpec());
    object.getSpec().setNodeName(pod.node.isEmpty() ? null : pod.node);
    var status = new PodStatus();
    status.setPodIP(pod.uid);
    status.setContainerStatuses(List.of(container(pod)));
    status.setConditions(
        List.of(
            condition("Ready", kube.ready(pod), kube.ready(pod) ? pod.readyAt : kube.now),
            condition("ContainersReady", pod.readyAt >= 0, kube.now)));
    object.setStatus(status);
    return object;
  }

  private static PodCondition condition(String type, boolean holds, long since) {
    var condition = new PodCondition();
    condition.setType(type);
    condition.setStatus(holds ? "True" : "False");
    condition.setLastTransitionTime(at(since).toString());
    return condition;
  }

  private ContainerStatus container(Pod pod) {
    var container = new ContainerStatus();
    container.setName(model.name().toLowerCase(Locale.ROOT));
    container.setRestartCount(Math.max(0, pod.starts - 1));
    container.setReady(pod.readyAt >= 0);
    container.setState(new ContainerState());
    container.setLastState(new ContainerState());
    if (pod.runningAt >= 0) {
      container.getState().setRunning(new ContainerStateRunning(at(pod.runningAt).toString()));
    } else if (pod.fault == null) {
      container.getState().setWaiting(new ContainerStateWaiting("", "ContainerCreating"));
    } else if (pod.fault.kind() == PodState.FaultKind.NOT_RUN) {
      container.getState().setWaiting(new ContainerStateWaiting(pod.fault.cause(), "ErrImagePull"));
    } else {
      container.getState().setWaiting(new ContainerStateWaiting("", "CrashLoopBackOff"));
      var end = new ContainerStateTerminated();
      end.setExitCode(1);
      end.setStartedAt(at(kube.now).toString());
      end.setFinishedAt(at(kube.now).toString());
      end.setMessage(
          pod.fault.kind() == PodState.FaultKind.BLANK_DISK
              ? "elected: this member's disk is blank; cannot fetch cluster info from peer urls"
              : pod.fault.cause());
      container.getLastState().setTerminated(end);
    }
    return container;
  }
}
