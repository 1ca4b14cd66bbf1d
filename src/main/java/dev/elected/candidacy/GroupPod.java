package dev.elected.candidacy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.election.RosterEntry;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The little of a pod that an election needs.
 *
 * @param priority negative if its annotation is not a number that a priority can be
 * @param unreadySince when it last ceased to be Ready, in milliseconds; 0 while it is Ready
 * @param controller whether its agent runs a controller, which may restart its peers
 */
@RecordBuilder
public record GroupPod(
    String name,
    String uid,
    String version,
    String address,
    String node,
    String serviceAccount,
    boolean hasToken,
    boolean controller,
    PodPhase phase,
    long unreadySince,
    boolean containerDown,
    int restarts,
    int priority,
    Origin origin,
    Map<String, Integer> ports,
    RoleLabels roleLabels)
    implements GroupPodBuilder.With {
  public static final String PRIORITY = "elected.dev/priority";
  private static final String TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
  private static final Pattern CONTROLLER_FLAG =
      Pattern.compile("(^|\\s)--controller(=true)?(\\s|$)");

  /** How far Kubernetes says that it has come. */
  public enum PodPhase {
    NOT_RUNNING,
    RUNNING,
    READY,
    TERMINATING,
    /** It will never run again. */
    ENDED
  }

  /** What made the pod, from which revision of its template, and when. */
  public record Origin(String kind, String workload, String revision, String createdTime) {}

  public static GroupPod from(JsonNode pod, String group) {
    JsonNode metadata = pod.path("metadata");
    String priority = metadata.path("annotations").path(PRIORITY).asText("1").strip();
    Map<String, Integer> ports = new HashMap<>();
    for (String kind : List.of("initContainers", "containers")) {
      for (JsonNode container : pod.path("spec").path(kind)) {
        for (JsonNode port : container.path("ports")) {
          ports.put(port.path("name").asText(), port.path("containerPort").asInt());
        }
      }
    }
    int restarts = 0;
    for (JsonNode container : pod.at("/status/containerStatuses")) {
      restarts += container.path("restartCount").asInt();
    }
    return new GroupPod(
        metadata.path("name").asText(),
        metadata.path("uid").asText(),
        metadata.path("resourceVersion").asText(),
        pod.at("/status/podIP").asText(),
        pod.at("/spec/nodeName").asText(),
        pod.at("/spec/serviceAccountName").asText("default"),
        pod.path("spec").findValuesAsText("mountPath").contains(TOKEN_PATH),
        runsAController(pod),
        phase(pod),
        unreadySince(pod),
        pod.at("/status/containerStatuses")
            .valueStream()
            .anyMatch(one -> !one.path("state").has("running")),
        restarts,
        priority.matches("[0-9]{1,9}") ? Integer.parseInt(priority) : -1,
        origin(metadata),
        Map.copyOf(ports),
        RoleLabels.on(texts(metadata.path("labels")), texts(metadata.path("annotations")), group));
  }

  /** Whether they differ at most in their version, as after a write of another group's labels. */
  public boolean isLike(GroupPod other) {
    return other.equals(withVersion(other.version));
  }

  public String identity() {
    return RosterEntry.identity(name, uid);
  }

  /** Whether its address is still its own. That of a pod that has ended may be another's. */
  public boolean addressable() {
    return !address.isEmpty() && phase != PodPhase.ENDED;
  }

  /** An empty host name would mean the caller's own loopback. */
  InetSocketAddress at(int port) {
    if (!addressable()) {
      throw new IllegalArgumentException(name + " has no address");
    }
    return new InetSocketAddress(address, port);
  }

  /** Throws IllegalArgumentException for a name that none of its containers' ports has. */
  public int port(IntOrString port) {
    Integer number = port.getIntVal() != null ? port.getIntVal() : ports.get(port.getStrVal());
    if (number == null) {
      throw new IllegalArgumentException("no container port is named " + port.getStrVal());
    }
    return number;
  }

  /**
   * Whether the newest pod of its workload has another template, so that this one is next to go.
   */
  boolean outdatedAmong(List<GroupPod> pods) {
    return !origin.revision.isEmpty()
        && pods.stream()
            .map(GroupPod::origin)
            .filter(other -> other.workload.equals(origin.workload))
            .max((one, other) -> one.createdTime.compareTo(other.createdTime))
            .filter(newest -> !newest.revision.equals(origin.revision))
            .isPresent();
  }

  public static Map<String, String> texts(JsonNode object) {
    Map<String, String> texts = new HashMap<>();
    object.properties().forEach(entry -> texts.put(entry.getKey(), entry.getValue().asText()));
    return texts;
  }

  /** The annotation is for a command that the image or a script holds. */
  private static boolean runsAController(JsonNode pod) {
    return pod.at("/metadata/annotations").path("elected.dev/controller").asBoolean()
        || Stream.of("command", "args")
            .flatMap(field -> pod.path("spec").findValues(field).stream())
            .flatMap(JsonNode::valueStream)
            .anyMatch(word -> CONTROLLER_FLAG.matcher(word.asText()).find());
  }

  private static long unreadySince(JsonNode pod) {
    return pod.at("/status/conditions")
        .valueStream()
        .filter(one -> one.path("type").asText().equals("Ready"))
        .filter(one -> !one.path("status").asText().equals("True"))
        .filter(one -> one.hasNonNull("lastTransitionTime"))
        .mapToLong(one -> Instant.parse(one.get("lastTransitionTime").asText()).toEpochMilli())
        .sum();
  }

  private static PodPhase phase(JsonNode pod) {
    String phase = pod.at("/status/phase").asText();
    if (phase.equals("Succeeded") || phase.equals("Failed")) {
      return PodPhase.ENDED;
    } else if (pod.path("metadata").has("deletionTimestamp")) {
      return PodPhase.TERMINATING;
    } else if (!phase.equals("Running") || pod.at("/status/podIP").asText().isEmpty()) {
      return PodPhase.NOT_RUNNING;
    }
    for (JsonNode condition : pod.at("/status/conditions")) {
      if (condition.path("type").asText().equals("Ready")
          && condition.path("status").asText().equals("True")) {
        return PodPhase.READY;
      }
    }
    // The phase stays Running through a crash loop.
    return pod.at("/status/containerStatuses")
            .valueStream()
            .anyMatch(c -> c.path("state").has("running"))
        ? PodPhase.RUNNING
        : PodPhase.NOT_RUNNING;
  }

  private static Origin origin(JsonNode metadata) {
    JsonNode labels = metadata.path("labels");
    String hash = labels.path("pod-template-hash").asText();
    String revision = labels.path("controller-revision-hash").asText(hash);
    String created = metadata.path("creationTimestamp").asText();
    for (JsonNode owner : metadata.path("ownerReferences")) {
      if (owner.path("controller").asBoolean()) {
        String name = owner.path("name").asText();
        String workload = hash.isEmpty() ? name : name.replace("-" + hash, "");
        return new Origin(owner.path("kind").asText(), workload, revision, created);
      }
    }
    return new Origin("", "", "", created);
  }
}
