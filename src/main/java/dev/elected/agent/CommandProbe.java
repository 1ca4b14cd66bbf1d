package dev.elected.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.group.GroupHook;
import dev.elected.api.group.GroupProbe;
import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.HookCall;
import dev.elected.candidacy.Probes;
import dev.elected.support.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A container's probe, as Kubernetes writes one, for a command that runs only on the leader. */
public record CommandProbe(Purpose purpose, ObjectNode probe) {

  /** Which of a container's three probes it is. */
  public enum Purpose {
    STARTUP,
    LIVENESS,
    READINESS
  }

  /** Throws IllegalArgumentException, naming what is wrong. */
  public static CommandProbe parse(Purpose purpose, String json) {
    if (!(Json.parse(json) instanceof ObjectNode probe)
        || Stream.of("httpGet", "tcpSocket", "grpc", "exec").filter(probe::has).count() != 1) {
      throw new IllegalArgumentException("a probe has one of httpGet, tcpSocket, grpc and exec");
    } else if (probe.findValue("port") == null && probe.at("/exec/command").isEmpty()) {
      throw new IllegalArgumentException("a probe needs a port or a command");
    } else if (probe.findValue("host") != null) {
      throw new IllegalArgumentException("a probe goes to its own pod, and takes no host");
    }
    if (probe.get("httpGet") instanceof ObjectNode get) {
      get.put("path", get.path("path").asText().replaceFirst("^/?", "/"));
      get.put("scheme", get.path("scheme").asText("HTTP"));
    }
    return new CommandProbe(purpose, probe);
  }

  Duration initialDelay() {
    return Duration.ofSeconds(setting("initialDelaySeconds", 0));
  }

  Duration period() {
    return Duration.ofSeconds(setting("periodSeconds", 10));
  }

  int failureThreshold() {
    return setting("failureThreshold", 3);
  }

  CallResult run(HookCall.HookTarget target) {
    Duration timeout = Duration.ofSeconds(setting("timeoutSeconds", 1));
    if (probe.has("exec")) {
      return HookCall.exec(Json.convert(probe.get("exec"), GroupHook.Exec.class), target, timeout);
    }
    Map<String, String> headers = new HashMap<>();
    for (JsonNode header : probe.at("/httpGet/httpHeaders")) {
      headers.put(header.path("name").asText(), header.path("value").asText());
    }
    return Probes.probe(Json.convert(probe, GroupProbe.class), headers, target.pod(), timeout);
  }

  /** As in Kubernetes, 0 means the default. */
  private int setting(String name, int otherwise) {
    return probe.path(name).asInt() > 0 ? probe.path(name).asInt() : otherwise;
  }
}
