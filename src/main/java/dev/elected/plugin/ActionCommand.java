package dev.elected.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.kubectl.StatusCondition;
import dev.elected.plugin.kubectl.Waiting;
import dev.elected.plugin.kubectl.Waiting.Progress;
import dev.elected.plugin.kubectl.Watch;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Output;
import dev.elected.plugin.output.Terminal;
import dev.elected.support.Json;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;

/** Sets an action's annotation to a new token, and waits for the answer and then for the result. */
abstract class ActionCommand extends PluginCommand {
  @Mixin Output output = new Output();
  @Mixin Waiting waiting = new Waiting();

  private final String action;
  private final String token = UUID.randomUUID().toString().substring(0, 13);
  private Optional<Resource> latest = Optional.empty();

  ActionCommand(String action) {
    this.action = action;
  }

  /** What follows the token. It may refuse, or ask the user first. */
  abstract List<String> arguments(Resource before);

  /** The result, if the accepted action has one by now. It throws if there will be none. */
  abstract Optional<String> result(Resource before, Resource now);

  @Override
  public Integer call() throws InterruptedException {
    Resource before = find();
    // The annotation would lie in wait, and fire when nobody expects it.
    for (String field : List.of("paused", "hibernate")) {
      if (before.json().path("spec").path(field).asBoolean()) {
        throw new CommandFailure(
            "spec." + field + " is set on " + before.name() + "; clear it first");
      }
    }
    List<String> arguments = arguments(before);
    String result = "Asked for with the token " + token + ".";
    if (waiting.skipped) {
      annotate(before, arguments);
    } else {
      try (var changes = new Watch(flags.kubectl(), before.path())) {
        annotate(before, arguments);
        result = waiting.until(changes, before.path(), items -> judge(before, before.in(items)));
      }
    }
    print(latest.orElse(before), result);
    return 0;
  }

  private void annotate(Resource resource, List<String> arguments) {
    String value =
        Stream.concat(Stream.of(token), arguments.stream()).collect(Collectors.joining(","));
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("uid", resource.uid())
        .putObject("annotations")
        .put("elected.dev/" + action, value);
    String type = resource.kind().type();
    flags.kubectl().run("", "patch", type, resource.name(), "--type=merge", "--patch=" + patch);
  }

  private Progress judge(Resource before, Resource now) {
    Optional<JsonNode> answer =
        now.json()
            .at("/status/actions")
            .valueStream()
            .filter(one -> one.path("token").asText().equals(token))
            .findFirst();
    if (answer.isEmpty() && latest.isPresent()) {
      throw new CommandFailure(
          "another " + action + " was asked for meanwhile; follow it with status --watch");
    } else if (answer.isEmpty()) {
      return Progress.at(
          "Waiting for the operator to answer the annotation elected.dev/" + action + ".");
    } else if (answer.get().path("result").asText().equals("Refused")) {
      throw new CommandFailure(answer.get().path("message").asText());
    }
    latest = Optional.of(now);
    return result(before, now)
        .map(Progress::finished)
        .orElseGet(() -> Progress.at(now.activity().line()));
  }

  private void print(Resource resource, String result) {
    ObjectNode json =
        Json.object().put("action", action).put("token", token).put("message", result);
    json.put("leader", resource.leader()).put("term", resource.term());
    Terminal.print(output.of(json, () -> Terminal.plain(result)));
  }

  void requireCluster(Resource resource) {
    if (resource.kind() != ResourceKind.CLUSTER) {
      throw new CommandFailure(
          action
              + " is for clusters; the pods of the group "
              + resource.name()
              + " belong to their own workload");
    }
  }

  /** Whether the operator has nothing left to do. It throws if it has stopped short of that. */
  static boolean isSettled(Resource now) {
    StatusCondition activity = now.activity();
    if (!activity.holds() && !activity.reason().equals("Settled")) {
      throw new CommandFailure(activity.line());
    }
    return !activity.holds();
  }

  /** The member with that ID or pod name. */
  static JsonNode member(Resource resource, String word) {
    for (JsonNode one : resource.members()) {
      if (List.of(one.path("id").asText(), one.path("podName").asText()).contains(word)) {
        return one;
      }
    }
    throw new CommandFailure(
        "%s has no member \"%s\"; it has %s".formatted(resource.name(), word, resource.podNames()));
  }
}
