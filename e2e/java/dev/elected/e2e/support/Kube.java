package dev.elected.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.elected.kube.Secrets;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The sandbox's API server, as its administrator sees it. No other kubeconfig is ever read. */
public final class Kube {
  public static final KubernetesClient API =
      new KubernetesClientBuilder()
          .withConfig(Config.fromKubeconfig(Settings.KUBECONFIG.toFile()))
          .build();

  private Kube() {}

  public static Command kubectl(String... arguments) {
    return tool("kubectl", "", arguments);
  }

  /** Runs kubectl with the manifest as its standard input. */
  public static Command kubectlWith(String manifest, String... arguments) {
    return tool("kubectl", manifest, arguments);
  }

  public static Command helm(String... arguments) {
    return tool("helm", "", arguments);
  }

  private static Command tool(String name, String input, String... arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    words.add(0, Settings.TOOLS.resolve(name).toString());
    return Command.run(words, input);
  }

  public static JsonNode json(Object resource) {
    return API.getKubernetesSerialization().convertValue(resource, JsonNode.class);
  }

  public static JsonNode yaml(String text) {
    try {
      return new YAMLMapper().readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A custom resource of the operator's API group, such as {@code ElectedCluster}. */
  public static Resource<GenericKubernetesResource> custom(
      String kind, String namespace, String name) {
    var type =
        new ResourceDefinitionContext.Builder()
            .withGroup("elected.dev")
            .withVersion("v1")
            .withKind(kind)
            .withPlural(kind.toLowerCase(Locale.ROOT) + "s")
            .withNamespaced(true)
            .build();
    return API.genericKubernetesResources(type).inNamespace(namespace).withName(name);
  }

  /** Applies a JSON merge patch, written in YAML. */
  public static void merge(Resource<?> resource, String patch) {
    resource.patch(PatchContext.of(PatchType.JSON_MERGE), yaml(patch).toString());
  }

  public static Map<String, String> secret(String namespace, String name) {
    return Secrets.text(API.secrets().inNamespace(namespace).withName(name).require());
  }

  /** Sets one key of a Secret; null removes it. */
  public static void editSecret(String namespace, String name, String key, String value) {
    ObjectNode patch = Json.object();
    patch
        .putObject("data")
        .put(key, value == null ? null : Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));
    merge(API.secrets().inNamespace(namespace).withName(name), patch.toString());
  }

  public static String uid(HasMetadata resource) {
    return resource.getMetadata().getUid();
  }

  /** The pods that a Service sends new connections to. */
  public static List<String> podsBehind(String namespace, String service) {
    return API
        .discovery()
        .v1()
        .endpointSlices()
        .inNamespace(namespace)
        .withLabel("kubernetes.io/service-name", service)
        .list()
        .getItems()
        .stream()
        .flatMap(slice -> Stream.ofNullable(slice.getEndpoints()).flatMap(List::stream))
        .filter(endpoint -> Boolean.TRUE.equals(endpoint.getConditions().getReady()))
        .map(endpoint -> endpoint.getTargetRef().getName())
        .toList();
  }

  /** Of the API server's own metrics, by their lines. */
  public static long sumOfMetrics(Predicate<String> wanted) {
    return kubectl("get", "--raw", "/metrics")
        .succeeded()
        .lines()
        .filter(wanted)
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }
}
