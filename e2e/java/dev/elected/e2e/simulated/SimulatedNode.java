package dev.elected.e2e.simulated;

import static dev.elected.e2e.support.Kube.API;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.support.Kube;
import dev.elected.support.Json;
import dev.elected.support.Repeating;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A node with no kubelet, for more pods than the sandbox can run. Its pods are real objects that
 * run nothing, and have addresses at which the test's own process can listen.
 */
public final class SimulatedNode implements AutoCloseable {
  static final String NAME = "simulated";
  static final String LABEL = "sandbox/simulated";
  private static final String POD =
      """
      {apiVersion: v1, kind: Pod, metadata: {},
       spec: {nodeName: simulated, terminationGracePeriodSeconds: 0,
         securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
         containers: [{name: app, image: none, ports: [{name: http, containerPort: 8080}],
           securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}
      """;
  private static final JsonNode TEMPLATE = Kube.yaml(POD);
  private static final AtomicInteger ADDRESSES = new AtomicInteger();

  private final Repeating heartbeat;

  public SimulatedNode() {
    String node =
        """
        {apiVersion: v1, kind: Node, metadata: {name: %s},
         spec: {taints: [{key: %s, effect: NoSchedule}]},
         status: {conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '%s'}]}}
        """;
    API.resource(Kube.yaml(node.formatted(NAME, LABEL, Instant.now())).toString()).create();
    heartbeat = Repeating.start("heartbeat", Duration.ofSeconds(5), SimulatedNode::renewLease);
  }

  private static void renewLease() {
    var lease =
        new LeaseBuilder()
            .withNewMetadata()
            .withNamespace("kube-node-lease")
            .withName(NAME)
            .endMetadata()
            .withNewSpec()
            .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC))
            .endSpec();
    API.resource(lease.build()).serverSideApply();
  }

  /** Makes a Ready pod with those labels. */
  public void run(String namespace, String name, Map<String, String> labels) {
    ObjectNode pod = TEMPLATE.deepCopy();
    ObjectNode metadata = pod.withObjectProperty("metadata").put("name", name);
    labels.forEach(metadata.putObject("labels").put(LABEL, "")::put);
    start((ObjectNode) Json.parse(API.raw(pods(namespace), "POST", pod.toString())), nextAddress());
  }

  public void delete(String namespace, String name) {
    API.raw(pods(namespace) + "/" + name, "DELETE", null);
  }

  static String nextAddress() {
    int number = ADDRESSES.getAndIncrement();
    return "10.79." + (number / 250 % 256) + "." + (number % 250 + 1);
  }

  /** Reports the pod as a kubelet would once it is Ready. */
  static void start(ObjectNode pod, String address) {
    String now = Instant.now().toString();
    ObjectNode status =
        pod.withObjectProperty("status").put("phase", "Running").put("podIP", address);
    ArrayNode conditions = status.putArray("conditions");
    for (String type : List.of("PodScheduled", "Initialized", "ContainersReady", "Ready")) {
      conditions.addObject().put("type", type).put("status", "True").put("lastTransitionTime", now);
    }
    ArrayNode containers = status.putArray("containerStatuses");
    for (JsonNode container : pod.at("/spec/containers")) {
      ObjectNode state = containers.addObject().put("name", container.path("name").asText());
      state
          .put("ready", true)
          .put("restartCount", 0)
          .putObject("state")
          .putObject("running")
          .put("startedAt", now);
    }
    ObjectNode metadata = pod.withObjectProperty("metadata");
    metadata.remove("resourceVersion");
    String path = pods(metadata.path("namespace").asText()) + "/" + metadata.path("name").asText();
    API.raw(path + "/status", "PUT", pod.toString());
  }

  private static String pods(String namespace) {
    return "/api/v1/namespaces/" + namespace + "/pods";
  }

  /**
   * Its pods go first. Kubernetes lists those of a missing node once, and then works through that
   * list at 20 a second, long after their namespaces are gone.
   */
  @Override
  public void close() {
    List<Pod> pods = API.pods().inAnyNamespace().withField("spec.nodeName", NAME).list().getItems();
    SimulatedGroups.forEach(
        pods.size(), index -> API.resource(pods.get(index)).withGracePeriod(0).delete());
    heartbeat.close();
    API.nodes().withName(NAME).delete();
  }
}
