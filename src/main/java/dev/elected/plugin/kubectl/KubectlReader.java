package dev.elected.plugin.kubectl;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.cluster.preview.PreviewReader;
import dev.elected.kube.KubeReader;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.support.CanonicalJson;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads for a preview through kubectl. The objects of the file count as if they were applied. */
public final class KubectlReader implements PreviewReader {
  private final Kubectl kubectl;
  private final String namespace;
  private final List<JsonNode> applied;
  private final Map<String, List<JsonNode>> answers = new HashMap<>();
  private final Set<String> forbidden = new TreeSet<>();

  public KubectlReader(Kubectl kubectl, String namespace, List<JsonNode> applied) {
    this.kubectl = kubectl;
    this.namespace = namespace;
    this.applied = applied;
  }

  /** Each call costs a process, so every kind but Secrets is listed whole, once. */
  @Override
  public <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
    String kind = HasMetadata.getKind(type);
    if (forbidden.contains(kind) && type != Secret.class) {
      return Optional.empty();
    }
    try {
      String query = type == Secret.class ? "?fieldSelector=metadata.name%3D" + name : "";
      return Stream.concat(
              applied.stream().filter(item -> item.path("kind").asText().equals(kind)),
              items(type, query).stream())
          .filter(
              item ->
                  item.at("/metadata/name").asText().equals(name)
                      && item.at("/metadata/namespace").asText().equals(namespace))
          .findFirst()
          .map(item -> CanonicalJson.MAPPER.convertValue(item, type));
    } catch (CommandFailure failure) {
      noteIfForbidden(kind, failure, failure);
      return Optional.empty();
    }
  }

  @Override
  public <T extends HasMetadata> List<T> list(Class<T> type, Map<String, String> labels) {
    String selector =
        labels.entrySet().stream()
            .map(label -> label.getKey() + "%3D" + label.getValue())
            .collect(Collectors.joining(","));
    return items(type, "?labelSelector=" + selector).stream()
        .map(item -> CanonicalJson.MAPPER.convertValue(item, type))
        .toList();
  }

  private List<JsonNode> items(Class<? extends HasMetadata> type, String query) {
    return items(KubeReader.path(namespace, type) + query);
  }

  private List<JsonNode> items(String path) {
    return answers.computeIfAbsent(
        path, unused -> kubectl.raw(path).path("items").valueStream().toList());
  }

  /** Admission would miss what the file has yet to create, so the pod is tried without it. */
  private void dropWhatIsInFile(PodSpec spec) {
    if (isInFile("ServiceAccount", spec.getServiceAccountName())) {
      spec.setServiceAccountName(null);
    }
    if (isInFile("PriorityClass", spec.getPriorityClassName())) {
      spec.setPriorityClassName(null);
      spec.setPriority(null);
      spec.setPreemptionPolicy(null);
    }
    if (isInFile("RuntimeClass", spec.getRuntimeClassName())) {
      spec.setRuntimeClassName(null);
      spec.setOverhead(null);
    }
  }

  @Override
  public JsonNode dryRun(HasMetadata object) {
    if (object instanceof Pod pod) {
      dropWhatIsInFile(pod.getSpec());
    }
    return send(
        object,
        "create",
        KubeReader.path(namespace, object.getClass()) + "?dryRun=All&fieldValidation=Strict");
  }

  private JsonNode send(HasMetadata object, String verb, String path) {
    try {
      return Json.parse(kubectl.run(CanonicalJson.write(object), verb, "--raw", path, "-f", "-"));
    } catch (CommandFailure failure) {
      String cause =
          failure
              .message()
              .replaceFirst(
                  "^(Error from server \\((Forbidden|BadRequest|Invalid)\\): |The (?=\\w+ ))", "");
      boolean rejected = !cause.equals(failure.message());
      noteIfForbidden(
          object.getKind(),
          failure,
          rejected ? new KubernetesClientException(cause, 422, null) : failure);
      return Json.object();
    }
  }

  @Override
  public void dryRunUpdate(HasMetadata object) {
    String path =
        KubeReader.path(namespace, object.getClass()) + "/" + object.getMetadata().getName();
    // A preview asks again at each of its steps.
    answers.computeIfAbsent(path, unused -> List.of(send(object, "replace", path + "?dryRun=All")));
  }

  @Override
  public <T extends HasMetadata> Optional<List<T>> listGlobal(Class<T> type) {
    String kind = HasMetadata.getKind(type);
    try {
      return Optional.of(kind)
          .filter(unused -> !forbidden.contains(kind))
          .map(
              unused ->
                  Stream.concat(
                          applied.stream().filter(item -> item.path("kind").asText().equals(kind)),
                          items(
                              KubeReader.path(namespace, type)
                                  .replace("/namespaces/" + namespace, ""))
                              .stream())
                      .map(item -> CanonicalJson.MAPPER.convertValue(item, type))
                      .toList());
    } catch (CommandFailure failure) {
      noteIfForbidden(kind, failure, failure);
      return Optional.empty();
    }
  }

  private boolean isInFile(String kind, @Nullable String name) {
    return applied.stream()
        .filter(item -> item.path("kind").asText().equals(kind))
        .anyMatch(item -> item.at("/metadata/name").asText().equals(name));
  }

  /** RBAC and admission both say Forbidden, and only RBAC names the user. */
  private void noteIfForbidden(String kind, CommandFailure failure, RuntimeException otherwise) {
    if (!failure.message().matches("(?s).* is forbidden: User \".*\" cannot .*")) {
      throw otherwise;
    }
    forbidden.add(kind);
  }

  @Override
  public Set<String> forbiddenKinds() {
    return forbidden;
  }
}
