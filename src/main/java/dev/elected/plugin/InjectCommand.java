package dev.elected.plugin;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.inject.AgentPod;
import dev.elected.plugin.inject.Injection;
import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Terminal;
import dev.elected.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "inject",
    customSynopsis = "kubectl elected inject [KIND/NAME] [-f FILE] [OPTIONS] [-- COMMAND...]",
    description =
        "Print a workload with the agent, an account and an ElectedGroup. It changes nothing.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InjectCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin KubectlFlags flags = new KubectlFlags();

  @Parameters(
      paramLabel = "WORD",
      description = {
        "KIND/NAME: a Deployment, StatefulSet or DaemonSet, from the cluster unless -f is given.",
        "After --: the image's entrypoint, for a container that has no command."
      })
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "Manifests; - is standard input.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--sidecar",
      description = "Add a sidecar, and leave the command running on every pod.")
  boolean sidecar;

  @Option(
      names = {"-c", "--container"},
      paramLabel = "NAME",
      description = "The container whose command only the leader runs.")
  String container = "";

  @Option(
      names = "--group",
      paramLabel = "NAME",
      description = "The group's name; by default the workload's.")
  String group = "";

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "The agent's image; by default the operator's.")
  String image = "";

  @Override
  public Integer call() throws IOException {
    List<String> typed = spec.commandLine().getParseResult().originalArgs();
    int own = words.size() - (typed.contains("--") ? typed.size() - typed.indexOf("--") - 1 : 0);
    String target = String.join("/", words.subList(0, own));
    if (files.isEmpty() && (target.equals("-") || Files.isRegularFile(Path.of(target)))) {
      files.add(target);
      target = "";
    }
    var choices =
        new AgentPod.Choices(
            sidecar, container, words.subList(own, words.size()), image, this::operatorImage);
    try {
      String output =
          new Injection(target, group, choices, Terminal::warn)
                  .applyTo(read(target), files.isEmpty() && !target.isEmpty() ? live() : List.of())
                  .stream()
                  .map(Json::writeAscii)
                  .collect(Collectors.joining("\n"));
      // Of kubectl's offline commands, this one separates the documents that it prints.
      String yaml =
          flags
              .kubectl()
              .run(output, "annotate", "--local", "-f", "-", "-o", "yaml", "elected.dev/none-");
      Terminal.print(
          yaml.replace("\nmetadata:\n  annotations: {}\n", "\nmetadata:\n").stripTrailing());
      return 0;
    } catch (IllegalArgumentException refusal) {
      throw new CommandFailure(String.valueOf(refusal.getMessage()));
    }
  }

  private List<JsonNode> read(String target) throws IOException {
    Kubectl kubectl = flags.kubectl();
    if (files.isEmpty() && !target.isEmpty()) {
      if (!target.matches("[A-Za-z][.A-Za-z0-9]*/[a-z0-9][-.a-z0-9]*")) {
        throw new CommandFailure(
            "\"" + target + "\" is no file; name a workload as deployment/NAME");
      }
      return List.of(kubectl.json("get", target, "-o", "json"));
    }
    String documents = kubectl.runOnOwnInput(toJson(files.isEmpty() ? List.of("-") : files));
    return Json.MAPPER
        .readerFor(JsonNode.class)
        .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .<JsonNode>readValues(documents)
        .readAll();
  }

  private List<JsonNode> live() {
    JsonNode list = flags.kubectl().json("get", "electedgroups,serviceaccounts", "-o", "json");
    return list.path("items").valueStream().toList();
  }

  /** kubectl reads the YAML, so that every value means what it will to apply. */
  private static String[] toJson(List<String> files) {
    List<String> words =
        new ArrayList<>(List.of("patch", "--local", "--type=merge", "--patch={}", "-o", "json"));
    files.forEach(file -> words.add("--filename=" + file));
    return words.toArray(String[]::new);
  }

  private String operatorImage() {
    return flags.operator().find().pods().stream()
        .filter(pod -> pod.runs("operator"))
        .map(pod -> pod.json().at("/spec/containers/0/image").asText())
        .findFirst()
        .orElseThrow(
            () ->
                new CommandFailure(
                    "cannot find the operator, whose image has the agent; give that with --image"));
  }
}
