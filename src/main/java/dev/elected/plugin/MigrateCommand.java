package dev.elected.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.elected.api.LocalRef;
import dev.elected.engine.source.SourceReader;
import dev.elected.engine.source.SpecDraft;
import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.migrate.MigrationManifest;
import dev.elected.plugin.migrate.ObjectReader;
import dev.elected.plugin.migrate.OldWorkload;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Terminal;
import dev.elected.support.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "migrate",
    description =
        "Print the ElectedCluster that takes over a running ZooKeeper or etcd. It changes nothing.")
final class MigrateCommand implements Callable<Integer> {
  private static final Pattern FORWARDED =
      Pattern.compile("Forwarding from 127\\.0\\.0\\.1:(\\d+) .*");
  private static final int LONGEST_NAME = 52;
  private static final long FORWARD_SECONDS = 10;

  @Mixin KubectlFlags flags = new KubectlFlags();

  @Parameters(
      arity = "1..2",
      paramLabel = "statefulset/NAME",
      description = "The old members' StatefulSet.")
  List<String> words = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The new cluster's name; by default the old one's with -elected.")
  @Nullable String name;

  @Option(
      names = "--engine",
      paramLabel = "NAME",
      description = "zookeeper or etcd, if its pods do not tell.")
  @Nullable String engine;

  @Option(
      names = "--release",
      paramLabel = "VERSION",
      description = "The engine's release, if neither a server nor its image tells.")
  @Nullable String release;

  @Override
  public Integer call() throws IOException {
    Kubectl kubectl = flags.kubectl();
    String target = String.join("/", words).replaceFirst("(?i)^(statefulsets?|sts)(\\.apps)?/", "");
    if (!target.matches(LocalRef.NAME)) {
      throw new CommandFailure(
          "\"" + target + "\" is no StatefulSet; name one as statefulset/NAME");
    }
    JsonNode set = kubectl.json("get", "statefulset", target, "-o", "json");
    ObjectReader objects = reader(kubectl);
    String cluster =
        requireNonNullElse(
            name,
            target.substring(0, Math.min(target.length(), LONGEST_NAME - "-elected".length()))
                + "-elected");
    if (cluster.equals(target)) {
      throw new CommandFailure(
          "--name must differ from the old StatefulSet's, as both run side by side");
    }
    try {
      OldWorkload old = OldWorkload.read(set, Optional.ofNullable(engine), objects);
      SpecDraft draft =
          new MigrationManifest(cluster, old, ask(kubectl, old), objects)
              .draft(Optional.ofNullable(release));
      ObjectNode resource =
          Json.object().put("apiVersion", "elected.dev/v1").put("kind", "ElectedCluster");
      resource
          .putObject("metadata")
          .put("name", cluster)
          .set("namespace", set.at("/metadata/namespace"));
      Terminal.print(yaml(resource.set("spec", draft.spec())));
      report(draft, set);
      return 0;
    } catch (IllegalArgumentException refusal) {
      throw new CommandFailure(String.valueOf(refusal.getMessage()));
    }
  }

  private static ObjectReader reader(Kubectl kubectl) {
    Map<String, JsonNode> answers = new HashMap<>();
    return new ObjectReader() {
      @Override
      public JsonNode get(String kind, String object) {
        return answers.computeIfAbsent(
            kind + "/" + object,
            named -> {
              String found = kubectl.run("", "get", named, "--ignore-not-found", "-o", "json");
              return found.isBlank() ? MissingNode.getInstance() : Kubectl.parse(found);
            });
      }

      @Override
      public List<JsonNode> list(String kind) {
        return kubectl.json("get", kind, "-o", "json").path("items").valueStream().toList();
      }
    };
  }

  /** Absent where the user may not forward a port, or the server takes only TLS. */
  private static Optional<SourceReader.ServerFacts> ask(Kubectl kubectl, OldWorkload old) {
    Process forward =
        Kubectl.start(
            kubectl
                .command(
                    List.of(
                        "port-forward",
                        "--address=127.0.0.1",
                        "pod/" + old.firstPod(),
                        ":" + old.clientPort()))
                .redirectError(ProcessBuilder.Redirect.DISCARD));
    CompletableFuture.delayedExecutor(FORWARD_SECONDS, TimeUnit.SECONDS).execute(forward::destroy);
    try {
      Matcher port = FORWARDED.matcher(String.valueOf(forward.inputReader(UTF_8).readLine()));
      return port.matches()
          ? Optional.of(
              old.engine()
                  .sourceReader()
                  .orElseThrow()
                  .ask(
                      new InetSocketAddress(
                          InetAddress.getLoopbackAddress(), Integer.parseInt(port.group(1)))))
          : Optional.empty();
    } catch (IOException silent) {
      return Optional.empty();
    } finally {
      forward.destroy();
    }
  }

  private static void report(SpecDraft draft, JsonNode set) throws IOException {
    list("Not carried over:", draft.notCarried());
    list("Needed first:", draft.neededFirst());
    if (!draft.chartValues().isEmpty()) {
      String helmRelease =
          set.at("/metadata/annotations").path("meta.helm.sh/release-name").asText("RELEASE");
      Terminal.tell(
          "\nAdd these to the values of the release %s, and upgrade it on the same chart version, before you apply:\n%s"
              .formatted(helmRelease, yaml(draft.chartValues()).indent(2)));
    }
  }

  private static void list(String title, List<String> items) {
    if (!items.isEmpty()) {
      Terminal.tell("\n" + title);
      items.forEach(item -> Terminal.tell("- " + Terminal.plain(item)));
    }
  }

  private static String yaml(JsonNode tree) throws IOException {
    return YAMLMapper.builder()
        .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
        .enable(
            YAMLGenerator.Feature.MINIMIZE_QUOTES,
            YAMLGenerator.Feature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS,
            YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
        .build()
        .writeValueAsString(tree)
        .stripTrailing();
  }
}
