package dev.elected.backup.pods;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.backup.job.Task;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.all.Engines;
import dev.elected.engine.data.EngineData;
import dev.elected.kube.KubeReader;
import dev.elected.kube.template.MeshOptOut;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.LimitRangeItem;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Fits a helper's pod to its cluster: it runs as the members do, has room for the data, and takes
 * {@code spec.helperPodTemplate}.
 *
 * @param member a member's pod, or its template
 * @param pullSecrets the names of those with which the operator's own image is pulled
 */
public record HelperTemplate(
    ClusterSpec spec, PodSpec member, List<String> pullSecrets, KubeReader kube) {
  /** A restored helper would do its work again, on other data. */
  static final Map<String, String> NOT_BACKED_UP = Map.of("velero.io/exclude-from-backup", "true");

  public PodTemplateSpec fit(PodSpec pod, Map<String, String> labels, ScratchNeed need) {
    runLikeMember(pod);
    List<LimitRangeItem> rules =
        kube.list(LimitRange.class, Map.of()).stream()
            .flatMap(range -> range.getSpec().getLimits().stream())
            .toList();
    for (Container container : containers(pod)) {
      limitLikeMember(container.getResources(), rules);
      if (need.copies() > 0) {
        ScratchSpace.of(spec, need, rules).addTo(container.getResources());
      }
    }
    var generated =
        new PodTemplateSpec(
            MeshOptOut.metadata().addToLabels(NOT_BACKED_UP).addToLabels(labels).build(), pod);
    ObjectNode patch = spec.helperPodTemplate();
    PodTemplateSpec fitted = patch == null ? generated : HelperPatch.apply(generated, patch);
    for (Container own : containers(pod)) {
      containers(fitted.getSpec()).stream()
          .filter(container -> container.getName().equals(own.getName()))
          .forEach(container -> adjustToLimits(container, own.getResources()));
    }
    return fitted;
  }

  /** A pod like any helper's, for a dry run. */
  public PodTemplateSpec trial(String image, Map<String, String> labels) {
    return fit(
        new HelperPod(image).runTool(image, new EngineData.Tool("trial", List.of("trial"))).build(),
        labels,
        ScratchNeed.NONE);
  }

  /** With another user or SELinux level, mounting a member's disk would take its files from it. */
  private void runLikeMember(PodSpec helper) {
    helper.setServiceAccountName(member.getServiceAccountName());
    helper.setSecurityContext(member.getSecurityContext());
    helper.setImagePullSecrets(
        Stream.concat(
                member.getImagePullSecrets().stream(),
                pullSecrets.stream().map(LocalObjectReference::new))
            .distinct()
            .toList());
    helper.setNodeSelector(member.getNodeSelector());
    helper.setTolerations(member.getTolerations());
    helper.setPriorityClassName(member.getPriorityClassName());
  }

  /**
   * A quota on limits takes no container without them. The members' CPU request would not fit
   * beside them on a full node, so it is taken only where a LimitRange has rules for requests.
   */
  private void limitLikeMember(ResourceRequirements own, List<LimitRangeItem> rules) {
    ClusterSpec.Resources given =
        requireNonNullElse(spec.resources(), new ClusterSpec.Resources(null, null));
    Map<String, Quantity> limits = Revision.orNone(given.limits());
    limits.entrySet().stream()
        .filter(limit -> limit.getKey().matches("cpu|memory"))
        .forEach(limit -> own.getLimits().putIfAbsent(limit.getKey(), limit.getValue()));
    Quantity cpu = Revision.orNone(given.requests()).getOrDefault("cpu", limits.get("cpu"));
    if (cpu != null
        && rules.stream()
            .flatMap(rule -> Stream.of(rule.getMin(), rule.getMaxLimitRequestRatio()))
            .anyMatch(amounts -> amounts.containsKey("cpu"))) {
      own.getRequests().put("cpu", cpu);
    }
  }

  /**
   * Kubernetes refuses a request above its limit, so whichever the user did not give makes way. And
   * an engine's tools do not see their limit.
   */
  private void adjustToLimits(Container container, ResourceRequirements generated) {
    ResourceRequirements own = container.getResources();
    if (own == null) {
      return;
    }
    for (String name : List.copyOf(own.getLimits().keySet())) {
      Quantity limit = own.getLimits().get(name);
      Quantity request = own.getRequests().get(name);
      if (limit == null || request == null || request.compareTo(limit) <= 0) {
        continue;
      }
      if (request.equals(generated.getRequests().get(name))) {
        own.getRequests().put(name, limit);
      } else if (limit.equals(generated.getLimits().get(name))) {
        own.getLimits().put(name, request);
      }
    }
    Quantity memory = own.getLimits().get("memory");
    if (memory != null && !Task.isRunBy(container)) {
      container
          .getEnv()
          .addAll(
              0,
              Engines.named(spec.engine())
                  .memoryVariables(memory.getNumericalAmount().longValue()));
    }
  }

  private static List<Container> containers(PodSpec pod) {
    return Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream()).toList();
  }
}
