package dev.elected.kube.template;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;

/**
 * Keeps a pod out of service meshes. The operator dials members at their pod addresses, which a
 * strict mesh refuses, and a proxy keeps init containers off the network. Clients in a mesh still
 * reach a pod that is outside it.
 */
public final class MeshOptOut {
  private static final String ISTIO = "sidecar.istio.io/inject";

  private MeshOptOut() {}

  /** Istio's label would override the annotation by which a user opted in. */
  public static void yieldToOptIn(ObjectMeta pod) {
    if ("true".equals(pod.getAnnotations().get(ISTIO))) {
      pod.getLabels().remove(ISTIO, "false");
    }
  }

  public static ObjectMetaBuilder metadata() {
    return new ObjectMetaBuilder()
        .addToLabels(ISTIO, "false")
        .addToLabels("istio.io/dataplane-mode", "none")
        .addToLabels("kuma.io/sidecar-injection", "disabled")
        .addToAnnotations("linkerd.io/inject", "disabled")
        .addToAnnotations("consul.hashicorp.com/connect-inject", "false");
  }
}
