package dev.elected.e2e.simulated;

import static dev.elected.e2e.support.Kube.API;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.support.Changes;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import dev.elected.engine.ClusterAddresses;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * ElectedClusters of three etcd members each, whose pods are simulated and whose claims stay
 * unbound.
 */
public final class SimulatedClusters implements AutoCloseable {
  private static final String MANIFEST =
      """
      {apiVersion: elected.dev/v1, kind: ElectedCluster, metadata: {name: sim%d},
       spec: {engine: etcd, version: 3.5.33, replicas: 3,
         podTemplate: {metadata: {labels: {%s: member}}, spec: {nodeName: %s}}}}
      """;

  private final String namespace;
  private final Map<String, SimulatedEtcd> members = new ConcurrentHashMap<>();
  private final SharedIndexInformer<Pod> kubelet;
  private int size;

  public SimulatedClusters(Scene scene) {
    namespace = scene.namespace();
    kubelet =
        API.pods()
            .inNamespace(namespace)
            .withLabel(SimulatedNode.LABEL, "member")
            .inform(new Changes<>(this::start));
  }

  private void start(Pod pod) {
    members.computeIfAbsent(
        Pods.name(pod),
        name -> {
          String address = SimulatedNode.nextAddress();
          var cluster =
              new ClusterAddresses(namespace, pod.getMetadata().getLabels().get(Cluster.LABEL), "");
          var member =
              new SimulatedEtcd(
                  cluster, Integer.parseInt(name.substring(name.lastIndexOf('-') + 1)), address);
          SimulatedNode.start((ObjectNode) Kube.json(pod), address);
          return member;
        });
  }

  /** Returns once all are Ready. */
  public void growTo(int count) {
    for (; size < count; size++) {
      API.raw(
          path(),
          "POST",
          Kube.yaml(MANIFEST.formatted(size, SimulatedNode.LABEL, SimulatedNode.NAME)).toString());
    }
    awaitAll("Ready");
  }

  /** The members of every other cluster hang, and the rest refuse connections. */
  public void becomeUnreachable() {
    members.forEach(
        (name, member) -> {
          if (name.matches("sim\\d*[02468]-\\d")) {
            member.hang();
          } else {
            member.close();
          }
        });
  }

  public void awaitAll(String condition) {
    Wait.forFleet(
        "all clusters to be " + condition,
        () -> Json.parse(API.raw(path())).path("items"),
        all -> all.valueStream().allMatch(one -> new Status(one).is(condition)));
  }

  private String path() {
    return "/apis/elected.dev/v1/namespaces/" + namespace + "/electedclusters";
  }

  /** No kubelet would confirm that the pods have stopped. */
  @Override
  public void close() {
    List<Pod> pods = kubelet.getStore().list();
    kubelet.close();
    members.values().forEach(SimulatedEtcd::close);
    API.namespaces().withName(namespace).delete();
    SimulatedGroups.forEach(
        pods.size(), index -> API.resource(pods.get(index)).withGracePeriod(0).delete());
  }
}
