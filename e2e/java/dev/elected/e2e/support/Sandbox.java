package dev.elected.e2e.support;

import static dev.elected.e2e.support.Kube.API;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Faults of nodes and of the control plane. Tests that cause them are {@code @Isolated}. */
public final class Sandbox {
  private Sandbox() {}

  /** A fault that lasts until it is closed. Closing it again does nothing. */
  public static final class Outage implements AutoCloseable {
    private final AtomicBoolean over = new AtomicBoolean();
    private final Runnable repair;

    public Outage(Runnable repair) {
      this.repair = repair;
    }

    public void during(Runnable action) {
      try {
        action.run();
      } finally {
        close();
      }
    }

    @Override
    public void close() {
      if (!over.getAndSet(true)) {
        repair.run();
      }
    }
  }

  public static List<String> nodes() {
    return API.nodes().list().getItems().stream()
        .map(node -> node.getMetadata().getName())
        .sorted()
        .toList();
  }

  public static boolean isReady(String node) {
    return Readiness.isNodeReady(API.nodes().withName(node).require());
  }

  public static Outage powerOff(String node) {
    return outage("stop", "start", number(node));
  }

  public static Outage isolate(String node) {
    return outage("isolate", "heal", number(node));
  }

  public static Outage pauseDns() {
    return outage("pause", "resume", "dns");
  }

  public static Outage pauseApiServer() {
    return outage("pause", "resume", "api");
  }

  public static Outage cordon(String node) {
    Kube.kubectl("cordon", node).succeeded();
    return new Outage(() -> Kube.kubectl("uncordon", node).succeeded());
  }

  /** Tells Kubernetes, as an administrator would, that nothing runs on the node any more. */
  public static Outage markOutOfService(String node) {
    String taint = "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";
    Kube.kubectl("taint", "node", node, taint).succeeded();
    return new Outage(() -> Kube.kubectl("taint", "node", node, taint + "-").succeeded());
  }

  /** Signals the first process of the pod's first container. It fails if that has ended. */
  public static Command signal(Pod pod, String signal) {
    return signal(pod, Pods.container(pod), signal);
  }

  static Command signal(Pod pod, JsonNode status, String signal) {
    String container = status.path("containerID").asText().replace("containerd://", "");
    return sandbox("signal", number(Pods.node(pod)), container, signal);
  }

  private static Outage outage(String cause, String repair, String target) {
    sandbox(cause, target).succeeded();
    return new Outage(() -> sandbox(repair, target).succeeded());
  }

  private static Command sandbox(String... arguments) {
    return Command.run(
        Stream.concat(Stream.of("e2e/sandbox/sandbox"), Stream.of(arguments)).toList(), "");
  }

  private static String number(String node) {
    return node.substring("node".length());
  }

  /**
   * Ends the one pod's connections to that port of the other, and refuses new ones. Resets pass, so
   * that both ends notice.
   */
  public static Outage cut(Pod from, Pod to, int port) {
    return filter(
        from,
        "ip daddr %s tcp dport %d tcp flags & rst == 0 reject with tcp reset"
            .formatted(Pods.address(to), port));
  }

  /** Resets the pod's connections to those ports, wherever they lead. */
  public static Outage cut(Pod from, List<Integer> ports) {
    String rule = "tcp dport %d tcp flags & rst == 0 reject with tcp reset";
    return filter(from, ports.stream().map(rule::formatted).toArray(String[]::new));
  }

  /** Limits what the pod sends in bulk from or to that port. */
  public static Outage throttle(Pod from, int port, int kilobytesPerSecond) {
    String limit =
        " %d meta length > 1000 limit rate over %d kbytes/second drop"
            .formatted(port, kilobytesPerSecond);
    return filter(from, "tcp sport" + limit, "tcp dport" + limit);
  }

  /** The pod's next connection to that port loses all but its first packets. Others are spared. */
  public static Outage silenceNextConnection(Pod from, int port, int packets) {
    return filter(
        from,
        "tcp dport %d ct original packets %d add @one { tcp sport }".formatted(port, packets + 1),
        "tcp dport %d tcp sport @one drop".formatted(port));
  }

  private static Outage filter(Pod from, String... rules) {
    String node = number(Pods.node(from));
    String table = "inet filter" + UUID.randomUUID().toString().substring(0, 8);
    String script =
        """
        table %s {
          set one { type inet_service; size 1; flags dynamic; }
          chain out { type filter hook forward priority -10; %s }
        }
        """
            .formatted(
                table,
                Stream.of(rules)
                    .map(rule -> "ip saddr %s %s;".formatted(Pods.address(from), rule))
                    .collect(Collectors.joining(" ")));
    sandbox("on", node, "nft", script).succeeded();
    return new Outage(() -> sandbox("on", node, "nft", "delete table " + table).succeeded());
  }
}
