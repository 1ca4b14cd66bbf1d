package dev.elected.e2e.bench;

import static dev.elected.e2e.support.Kube.API;

import dev.elected.e2e.simulated.SimulatedNode;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.List;
import java.util.Map;

/** Kubernetes' own share of a failover: the same requests, from a client that does nothing else. */
final class BareFailover {
  private static final String SERVICE =
      "{apiVersion: v1, kind: Service, metadata: {name: bare}, spec: {selector: {app: served, role: leader}, ports: [{port: 80}]}}";

  private final String namespace;
  private int written;
  private int served;

  BareFailover(Scene scene, SimulatedNode node) {
    namespace = scene.namespace();
    for (String app : List.of("written", "served")) {
      List.of("0", "1").forEach(id -> node.run(namespace, app + id, Map.of("app", app)));
    }
    scene.applyYaml(SERVICE);
    scene.applyYaml("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: bare}}");
  }

  /** A record, a list, two labels, and one more write in place of status. */
  double secondsToWrite() {
    return Figures.secondsOf(
        () -> {
          record();
          API.pods().inNamespace(namespace).withLabel("app", "written").list();
          moveLabel("written", ++written);
          record();
        });
  }

  double secondsToService() {
    var shown = Bystanders.inService(namespace, "bare", "served" + ++served % 2);
    long began = System.nanoTime();
    moveLabel("served", served);
    return Bystanders.secondsUntil(shown, began);
  }

  private void record() {
    Kube.merge(
        API.leases().inNamespace(namespace).withName("bare"),
        "spec: {holderIdentity: '" + System.nanoTime() + "'}");
  }

  private void moveLabel(String app, int turn) {
    label(app + (turn + 1) % 2, "follower");
    label(app + turn % 2, "leader");
  }

  private void label(String pod, String role) {
    Pod named =
        new PodBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName(pod)
            .endMetadata()
            .build();
    Kube.merge(API.resource(named), "metadata: {labels: {role: " + role + "}}");
  }
}
