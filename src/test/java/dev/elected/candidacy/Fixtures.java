package dev.elected.candidacy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Groups and pods, written as the API server would give them. */
public final class Fixtures {
  private Fixtures() {}

  /** The group {@code g}, with those fields, in YAML, over the defaults. */
  public static Group group(String fields) {
    return Group.from(
        merged(
            """
            metadata: {name: g, namespace: n, uid: u}
            spec: {selector: {matchLabels: {app: g}}, mode: Operator, failover: Automatic,
                   renewal: Strict, leaseDurationSeconds: 7, peerPort: 7471}
            """,
            fields));
  }

  /** A Ready pod on loopback, on a node of its own. */
  public static GroupPod pod(String name, String fields) {
    return GroupPod.from(
        merged(
            """
            metadata: {name: %s, uid: u}
            spec: {nodeName: node-of-%<s}
            status: {phase: Running, podIP: 127.0.0.1, conditions: [{type: Ready, status: 'True'}]}
            """
                .formatted(name),
            fields),
        "g");
  }

  public static GroupPod pod(String name) {
    return pod(name, "");
  }

  /** Each word is a round, and each letter a pod: + passes, x fails, and a dot is silent. */
  public static ProbeResults probeResults(List<GroupPod> pods, String rounds) {
    ProbeResults probeResults = ProbeResults.NONE;
    var findings =
        Map.of('+', CallResult.PASSED, 'x', CallResult.failed("no"), '.', CallResult.silent());
    for (String round : rounds.split(" ", -1)) {
      Map<GroupPod, CallResult> found = new HashMap<>();
      pods.forEach(pod -> found.put(pod, findings.get(round.charAt(pods.indexOf(pod)))));
      probeResults = probeResults.after(pods, found);
    }
    return probeResults;
  }

  private static ObjectNode merged(String defaults, String fields) {
    var yaml = new YAMLMapper();
    try {
      return yaml.readerForUpdating(yaml.readTree(defaults)).readValue("{" + fields + "}");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
