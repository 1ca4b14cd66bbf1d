package dev.elected.e2e.support;

import static dev.elected.e2e.support.Kube.API;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.Collection;

/** Facts about a pod, and faults of one. */
public final class Pods {
  private Pods() {}

  public static String name(Pod pod) {
    return pod.getMetadata().getName();
  }

  public static String node(Pod pod) {
    return pod.getSpec().getNodeName();
  }

  public static String address(Pod pod) {
    return pod.getStatus().getPodIP();
  }

  /** What stands before a port. jetcd takes no IPv6 address, so there it is the name for one. */
  public static String host(Pod pod) {
    return address(pod).contains(":")
        ? "%s.%s.pod.%s"
            .formatted(
                address(pod).replace(':', '-'), pod.getMetadata().getNamespace(), Settings.DOMAIN)
        : address(pod);
  }

  public static boolean isReady(Pod pod) {
    return !pod.isMarkedForDeletion() && Readiness.isPodReady(pod);
  }

  public static boolean isRunning(Pod pod) {
    return container(pod).path("state").has("running");
  }

  /** Changes whenever the pod is replaced or its container restarts. */
  public static String life(Pod pod) {
    return "%s, restarted %d times".formatted(Kube.uid(pod), restarts(pod));
  }

  public static int restarts(Pod pod) {
    return container(pod).path("restartCount").asInt();
  }

  static JsonNode container(Pod pod) {
    JsonNode all = Kube.json(pod.getStatus()).path("containerStatuses");
    return all.valueStream()
        .filter(one -> !one.path("name").asText().matches("injected|istio-proxy"))
        .findFirst()
        .orElse(all.path(0));
  }

  /** Deletes the pods together, and returns once all are gone. */
  public static void delete(Collection<Pod> pods) {
    pods.forEach(pod -> API.resource(pod).delete());
    pods.forEach(Pods::awaitGone);
  }

  public static void awaitGone(Pod pod) {
    Wait.until(
        name(pod) + " to go",
        () -> {
          Pod now = API.resource(pod).get();
          return now == null || !Kube.uid(now).equals(Kube.uid(pod));
        });
  }

  /** Ends the container with no warning, as the kernel does when memory runs out. */
  public static void crash(Pod pod) {
    Sandbox.signal(pod, "KILL").succeeded();
  }

  public static void crashSidecar(Pod pod) {
    Sandbox.signal(pod, Kube.json(pod).at("/status/initContainerStatuses/0"), "KILL").succeeded();
  }

  public static Sandbox.Outage freeze(Pod pod) {
    Sandbox.signal(pod, "STOP").succeeded();
    return new Sandbox.Outage(() -> Sandbox.signal(pod, "CONT").succeeded());
  }
}
