package dev.elected.plugin;

import dev.elected.support.CanonicalJson;
import dev.elected.api.ElectedCluster;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.cluster.Forecast;
import dev.elected.connect.Json;
import dev.elected.plugin.Terminal.Tone;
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
  @Mixin Connection connection = new Connection();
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
      Forecast forecast = Forecast.of(CanonicalJson.MAPPER.convertValue(cluster.json(), ElectedCluster.class), new KubectlReader(connection.kubectl(), cluster.namespace(), applied));
      ObjectNode json =
          Json.object().put("namespace", cluster.namespace()).put("name", cluster.name());
      json.setAll((ObjectNode) Json.tree(forecast));
      Terminal.print(output.of(json, () -> text(cluster, forecast)));
      refused |= forecast.refused();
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
    return applied.has("items") ? applied.get("items").valueStream().toList() : List.of(applied); }

 private List<Resource> clustersAmong(List<JsonNode> applied) {
 List<Resource> clusters = applied.stream()
            .filter(item -> item.path("kind").asText().equals(Kind.CLUSTER.title()))
            .map(item -> new Resource(Kind.CLUSTER, item))
            .toList();
    if (clusters.isEmpty()) {
      throw new Failure(
          "there is no ElectedCluster in "
              + String.join(", ", files)
              + ", and only a cluster has steps");
    }
    return clusters;
  }

  private JsonNode dryRun(String input, String... words) {
    try {
      return Kubectl.parse(connection.kubectl().run(input, words));
    } catch (Failure refusal) {
      // Before it names a mistyped field, the API server quotes the whole resource.
      throw new Failure(
          refusal.message().replaceAll("patch: Invalid value: .*: strict decoding error: ", ""));
    }
  }

  

  private static String text(Resource cluster, Forecast forecast) {
    List<String> lines = new ArrayList<>();
    lines.add(Tone.STRONG.paint("ElectedCluster " + cluster.namespace() + "/" + cluster.name()));
    if (!forecast.steps().isEmpty()) {
      lines.add(steps(forecast) + "\n");
    }
    Table facts = new Table();
    String end = forecast.reason().title() + ": " + forecast.message();
    if (forecast.refused()) {
      facts.add(Tone.BAD, "Refused:", end);
    } else {
      facts.add(
          Tone.PLAIN,
          "Restarts:",
          forecast.restarts().isEmpty() ? "none" : String.join(", ", forecast.restarts()));
      boolean rests = forecast.reason().atRest();
      facts.add(rests ? Tone.GOOD : Tone.BUSY, rests ? "Ends:" : "Waits:", end);
    }
    forecast.notes().forEach(note -> facts.add(Tone.PLAIN, "Note:", note));
    lines.add(facts.toString());
    return String.join("\n", lines);
  }

  private static Table steps(Forecast forecast) {
    Table table = new Table().add(Tone.STRONG, "STEP", "VOTERS", "TOLERATES", "WHAT");
    for (Forecast.Stage stage : forecast.steps()) {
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
