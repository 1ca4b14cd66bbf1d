package dev.elected.plugin.inject;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.agent.CommandProbe;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.Quantity;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts a container's command under {@code elected run}. */
record LeaderCommand(ObjectNode container, Consumer<String> warn) {
  private static final long AGENT_MIB = 96;

  private static final long FILES_MIB = 96;
  private static final long SECONDS_TO_RELEASE = 2;
  private static final Pattern UNFIT_FOR_AGENT =
      Pattern.compile(
          "-XX:\\+Use(?!Serial)\\w+GC\\b|-javaagent|-agentlib|-agentpath|-Dcom\\.sun\\.management");

  void wrap(String group, List<String> entrypoint, long graceSeconds) {
    String name = container.path("name").asText();
    refuseJavaOptions();
    JsonNode own = entrypoint.isEmpty() ? container.path("command") : Json.tree(entrypoint);
    if (own.isEmpty()) {
      throw new IllegalArgumentException(
          "the container %s leaves its command to the image; give the image's entrypoint after --%s, or give --sidecar"
              .formatted(
                  name,
                  container.path("args").isEmpty() ? ", with its arguments" : " (args are kept)"));
    }
    ArrayNode command =
        container.putArray("command").add(AgentPod.PROGRAM).add("run").add("--group").add(group);
    command.add("--stop-timeout-seconds=" + Math.max(1, graceSeconds - SECONDS_TO_RELEASE));
    moveProbes(command);
    own.forEach(command.add("--")::add);
    container
        .withArrayProperty("volumeMounts")
        .addObject()
        .put("name", AgentPod.NAME)
        .put("mountPath", "/elected")
        .put("readOnly", true);
    boolean ascii =
        StandardCharsets.US_ASCII.newEncoder().canEncode(command + "" + container.path("args"));
    if (!ascii && !container.path("env").findValuesAsText("name").contains("LC_ALL")) {
      container.withArrayProperty("env").addObject().put("name", "LC_ALL").put("value", "C.UTF-8");
      warn.accept(
          "The command has characters beyond ASCII, so it gets LC_ALL=C.UTF-8. If the image lacks that locale, as Alpine does, move them into a script.");
    }
    makeRoom("memory", AGENT_MIB);
    makeRoom("ephemeral-storage", FILES_MIB);
    if (container.has("lifecycle")) {
      warn.accept(
          "The lifecycle hooks of " + name + " run on standbys too, where its command does not.");
    }
  }

  /** The agent's Java reads these variables too. */
  private void refuseJavaOptions() {
    for (JsonNode variable : container.path("env")) {
      String name = variable.path("name").asText();
      Matcher option = UNFIT_FOR_AGENT.matcher(variable.path("value").asText());
      if (name.matches("JAVA_TOOL_OPTIONS|(JDK)?_JAVA_OPTIONS") && option.find()) {
        throw new IllegalArgumentException(
            "%s in %s would stop the agent's own Java; move it into the command, or give --sidecar"
                .formatted(option.group(), name));
      }
    }
  }

  /** The kubelet would run them on standbys too, which would be killed or never be Ready. */
  private void moveProbes(ArrayNode command) {
    JsonNode before = container.deepCopy();
    for (CommandProbe.Purpose purpose : CommandProbe.Purpose.values()) {
      String kind = purpose.name().toLowerCase(Locale.ROOT);
      if (container.get(kind + "Probe") instanceof ObjectNode probe) {
        var unused = CommandProbe.parse(purpose, probe.toString());
        command.add("--probe").add(kind + "=" + probe);
        container.remove(kind + "Probe");
      }
    }
    container.set("readinessProbe", AgentPod.readinessProbe());
    nullRemovedFields(before, container);
  }

  /** From an object that Helm or {@code create} made, apply removes a field only if it is null. */
  private static void nullRemovedFields(JsonNode before, ObjectNode after) {
    for (Map.Entry<String, JsonNode> field : before.properties()) {
      if (after.get(field.getKey()) instanceof ObjectNode inner) {
        nullRemovedFields(field.getValue(), inner);
      } else if (!after.has(field.getKey())) {
        after.putNull(field.getKey());
      }
    }
  }

  private void makeRoom(String resource, long mib) {
    for (String part : List.of("requests", "limits")) {
      if (container.path("resources").get(part) instanceof ObjectNode amounts
          && amounts.hasNonNull(resource)) {
        long bytes = new Quantity(amounts.get(resource).asText()).getNumericalAmount().longValue();
        amounts.put(resource, ((bytes + (1 << 20) - 1) / (1 << 20) + mib) + "Mi");
        warn.accept(
            "resources.%s.%s is %d MiB higher, for the agent.".formatted(part, resource, mib));
      }
    }
  }
}
