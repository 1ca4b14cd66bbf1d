package dev.elected.e2e.ops;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every YAML sample in the manual and in {@code examples/} is put to the API server, strictly. */
@EndToEnd
class DocsTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```ya?ml\n(.*?)^ *```");
  private static final Pattern OTHER_TOOLS =
      Pattern.compile(".*(fluxcd|cert-manager|argoproj)\\.io/.*");

  @Test
  void everySampleIsAccepted(Scene scene) throws IOException {
    List<String> whole = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (Path file : files()) {
      String text = Plugin.read(file);
      Stream<String> blocks =
          file.toString().endsWith(".md")
              ? BLOCK.matcher(text).results().map(block -> block.group(1))
              : Stream.of(text);
      for (String sample :
          blocks.flatMap(block -> Stream.of(block.split("(?m)^---$", -1))).toList()) {
        JsonNode json = Kube.yaml(sample);
        if (!json.has("apiVersion")) {
          refusalOfFragment(scene, json)
              .ifPresent(cause -> refusals.add(file + ":\n" + sample + cause));
        } else if (!OTHER_TOOLS.matcher(json.path("apiVersion").asText()).matches()) {
          whole.add(sample);
        }
      }
    }
    assertThat(refusals).isEmpty();
    assertThat(whole).hasSizeGreaterThan(10);
    // As text, so that kubectl reads them just as it reads a user's copy.
    Kube.kubectlWith(
            String.join("\n---\n", whole),
            "create",
            "--dry-run=server",
            "--validate=strict",
            "-n",
            scene.namespace(),
            "-f",
            "-")
        .succeeded();
  }

  @Test
  void aMistypedFragmentIsNot(Scene scene) {
    assertThat(refusalOfFragment(scene, Kube.yaml("storage: {sice: 1Gi}")))
        .get()
        .asString()
        .contains("sice");
    assertThat(refusalOfFragment(scene, Kube.yaml("spec: {replicas: 0}")))
        .get()
        .asString()
        .contains("replicas");
  }

  @Test
  void anExampleAsPeopleTypeItGivesTheSameOrNamesTheCause(Scene scene) {
    String example = Plugin.read(Path.of("examples/zookeeper.yaml"));
    Function<String, Command> create =
        text ->
            Kube.kubectlWith(
                text,
                "create",
                "--dry-run=server",
                "-n",
                scene.namespace(),
                "-f",
                "-",
                "-o",
                "jsonpath={.spec}");
    String usual = create.apply(example).succeeded();
    assertThat(create.apply(example.replace("\n", "\r\n").replace("3.9.4", "'3.9.4'")).succeeded())
        .isEqualTo(usual);
    assertThat(create.apply(example.replace("zookeeper", "ZooKeeper")).succeeded())
        .isEqualToIgnoringCase(usual);
    assertThat(create.apply(example.replace("replicas: 3", "replicas: '3'")).failed())
        .contains("spec.replicas", "must be of type integer");
    assertThat(create.apply(example.replace("3.9.4", "3.9")).failed()).contains("spec.version");
  }

  private static List<Path> files() throws IOException {
    try (var docs = Files.walk(Path.of("docs"));
        var examples = Files.walk(Path.of("examples"))) {
      return Stream.concat(Stream.of(Path.of("README.md")), Stream.concat(docs, examples))
          .filter(file -> file.toString().matches(".*\\.(md|yaml)"))
          .toList();
    }
  }

  /** A fragment must be fields of some resource's spec, or the chart's values. */
  private static Optional<String> refusalOfFragment(Scene scene, JsonNode fragment) {
    List<String> causes = new ArrayList<>();
    for (ObjectNode resource : hosts()) {
      resource
          .withObject("/spec")
          .setAll((ObjectNode) (fragment.has("spec") ? fragment.get("spec") : fragment));
      String plural = resource.path("kind").asText().toLowerCase(Locale.ROOT) + "s";
      try {
        API.raw(
            "/apis/elected.dev/v1/namespaces/%s/%s?dryRun=All&fieldValidation=Strict"
                .formatted(scene.namespace(), plural),
            "POST",
            resource.toString());
        return Optional.empty();
      } catch (KubernetesClientException refusal) {
        causes.add(refusal.getStatus().getMessage());
      }
    }
    var values =
        Plugin.start(
            fragment.toString(), List.of("helm", "template", "helm/elected", "--values", "-"));
    return values.exitCode() == 0
        ? Optional.empty()
        : Optional.of(String.join("\n", causes) + "\n" + values.err());
  }

  private static List<ObjectNode> hosts() {
    String head = "apiVersion: elected.dev/v1, metadata: {name: sample}";
    return List.of(
        Engine.ZOOKEEPER.example(""),
        Engine.ETCD.example(""),
        (ObjectNode)
            Kube.yaml(
                "{" + head + ", kind: ElectedGroup, spec: {selector: {matchLabels: {app: web}}}}"),
        (ObjectNode)
            Kube.yaml("{" + head + ", kind: ElectedBackup, spec: {clusterRef: {name: zk}}}"),
        (ObjectNode)
            Kube.yaml("{" + head + ", kind: ElectedUser, spec: {clusterRef: {name: zk}}}"));
  }
}
