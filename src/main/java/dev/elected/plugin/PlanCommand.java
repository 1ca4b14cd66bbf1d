package dev.elected.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.cluster.preview.PlanPreview;
import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.kubectl.KubectlReader;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Output;
import dev.elected.plugin.output.Table;
import dev.elected.plugin.output.Terminal;
import dev.elected.plugin.output.Terminal.Tone;
import dev.elected.support.CanonicalJson;
import dev.elected.support.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    description = "Show the steps that applying a file would cause. Nothing is changed.")
final class PlanCommand implements Callable<Integer> {
  @Mixin KubectlFlags flags = new KubectlFlags();
  @Mixin Output output = new Output();

  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description = "A file or directory, or - for standard input.")
  List<String> files = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    boolean refused = false;
    List<JsonNode> applied = asIfApplied();
    for (Resource cluster : clustersAmong(applied)) {
      PlanPreview preview =
          PlanPreview.of(
              CanonicalJson.MAPPER.convertValue(cluster.json(), ElectedCluster.class),
              new KubectlReader(flags.kubectl(), cluster.namespace(), applied));
      ObjectNode json =
          Json.object().put("namespace", cluster.namespace()).put("name", cluster.name());
      json.setAll((ObjectNode) Json.tree(preview));
      Terminal.print(output.of(json, () -> text(cluster, preview)));
      refused |= preview.refused();
    }
    return refused ? 1 : 0;
  }

  /** With the API server's defaults, checks and merge, and the present status. */
  private List<JsonNode> asIfApplied() throws IOException {
    String input = files.contains("-") ? new String(System.in.readAllBytes(), UTF_8) : "";
    String[] words =
        Stream.concat(
                Stream.of("apply", "--dry-run=server", "-o", "json"),
                files.stream().map("--filename="::concat))
            .toArray(String[]::new);
    JsonNode applied = dryRun(input, words);
    return applied.has("items") ? applied.get("items").valueStream().toList() : List.of(applied);
  }

  private List<Resource> clustersAmong(List<JsonNode> applied) {
    List<Resource> clusters =
        applied.stream()
            .filter(item -> item.path("kind").asText().equals(ResourceKind.CLUSTER.title()))
            .map(item -> new Resource(ResourceKind.CLUSTER, item))
            .toList();
    if (clusters.isEmpty()) {
      throw new CommandFailure(
          "there is no ElectedCluster in "
              + String.join(", ", files)
              + ", and only a cluster has steps");
    }
    return clusters;
  }

  private JsonNode dryRun(String input, String... words) {
    try {
      return Kubectl.parse(flags.kubectl().run(input, words));
    } catch (CommandFailure refusal) {
      // Before it names a mistyped field, the API server quotes the whole resource.
      throw new CommandFailure(
          refusal.message().replaceAll("patch: Invalid value: .*: strict decoding error: ", ""));
    }
  }

  private static String text(Resource cluster, PlanPreview preview) {
    List<String> lines = new ArrayList<>();
    lines.add(Tone.STRONG.paint("ElectedCluster " + cluster.namespace() + "/" + cluster.name()));
    if (!preview.steps().isEmpty()) {
      lines.add(steps(preview) + "\n");
    }
    Table facts = new Table();
    String end = preview.reason().title() + ": " + preview.message();
    if (preview.refused()) {
      facts.add(Tone.BAD, "Refused:", end);
    } else {
      facts.add(
          Tone.PLAIN,
          "Restarts:",
          preview.restarts().isEmpty() ? "none" : String.join(", ", preview.restarts()));
      boolean rests = preview.reason().atRest();
      facts.add(rests ? Tone.GOOD : Tone.BUSY, rests ? "Ends:" : "Waits:", end);
    }
    preview.notes().forEach(note -> facts.add(Tone.PLAIN, "Note:", note));
    lines.add(facts.toString());
    return String.join("\n", lines);
  }

  private static Table steps(PlanPreview preview) {
    Table table = new Table().add(Tone.STRONG, "STEP", "VOTERS", "TOLERATES", "WHAT");
    for (PlanPreview.PreviewStep stage : preview.steps()) {
      boolean out = stage.tolerates() < 0;
      Tone serving = stage.tolerates() == 0 ? Tone.BUSY : Tone.PLAIN;
      table.add(
          out ? Tone.BAD : serving,
          stage.reason().title(),
          "" + stage.voters(),
          out ? "no quorum" : "" + stage.tolerates(),
          stage.message());
    }
    return table;
  }
}
