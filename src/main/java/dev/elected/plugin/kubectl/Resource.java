package dev.elected.plugin.kubectl;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.output.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** One reading of a cluster or a group. It stays JSON, so that any release's fields can be read. */
public record Resource(ResourceKind kind, JsonNode json) {

  /** Finds {@code NAME}, {@code ec/NAME} or {@code eg/NAME}. */
  public static Resource find(Kubectl kubectl, String words) {
    int slash = words.indexOf('/');
    String name = words.substring(slash + 1);
    if (!name.matches("[a-z][-a-z0-9]*")) {
      throw new CommandFailure(
          "\"" + name + "\" is no name: one has lower-case letters, digits and hyphens");
    }
    List<ResourceKind> kinds =
        slash < 0
            ? List.of(ResourceKind.values())
            : List.of(ResourceKind.named(words.substring(0, slash)));
    List<CompletableFuture<Optional<Resource>>> lookups =
        kinds.stream().map(kind -> Kubectl.inBackground(() -> get(kubectl, kind, name))).toList();
    List<Resource> found = new ArrayList<>();
    List<CommandFailure> failures = new ArrayList<>();
    for (var lookup : lookups) {
      try {
        Kubectl.resultOf(lookup).ifPresent(found::add);
      } catch (CommandFailure failure) {
        // A user may have the right to read only one kind.
        failures.add(failure);
      }
    }
    if (found.size() > 1) {
      throw new CommandFailure(
          "both a cluster and a group are named %s; say ec/%s or eg/%s"
              .formatted(name, name, name));
    }
    if (found.isEmpty()) {
      String what = kinds.stream().map(ResourceKind::title).collect(Collectors.joining(" or "));
      throw failures.isEmpty()
          ? new CommandFailure("no %s is named %s in this namespace".formatted(what, name))
          : failures.get(0);
    }
    return found.get(0);
  }

  private static Optional<Resource> get(Kubectl kubectl, ResourceKind kind, String name) {
    return Optional.of(
            kubectl.run("", "get", kind.type(), name, "--ignore-not-found", "-o", "json"))
        .filter(text -> !text.isBlank())
        .map(text -> new Resource(kind, Kubectl.parse(text)));
  }

  public String text(String pointer) {
    return json.at(pointer).asText("");
  }

  public String name() {
    return text("/metadata/name");
  }

  public String namespace() {
    return text("/metadata/namespace");
  }

  public String uid() {
    return text("/metadata/uid");
  }

  /** The leader's pod, or empty text. */
  public String leader() {
    return text("/status/leader/podName");
  }

  public long term() {
    return json.at("/status/term").asLong();
  }

  public int incarnation() {
    return json.at("/status/incarnation").asInt();
  }

  public List<JsonNode> members() {
    return json.at("/status/members").valueStream().toList();
  }

  public List<String> podNames() {
    return members().stream().map(member -> member.path("podName").asText()).toList();
  }

  /** Whether it serves in a cluster, or could lead a group. */
  public static boolean isReady(JsonNode member) {
    return member.path("ready").asBoolean() || member.path("eligible").asBoolean();
  }

  /** Whether status answers the spec as it is now. */
  public boolean isObserved() {
    return text("/status/observedGeneration").equals(text("/metadata/generation"));
  }

  public StatusCondition condition(String type) {
    return StatusCondition.in(json, type);
  }

  /** What the operator is doing, or waits for. */
  public StatusCondition activity() {
    return condition(kind == ResourceKind.CLUSTER ? "Progressing" : "LeaderElected");
  }

  public String roleLabel() {
    return kind == ResourceKind.CLUSTER ? "elected.dev/role" : "role.elected.dev/" + name();
  }

  public String podsPath() {
    String selector =
        kind == ResourceKind.CLUSTER
            ? "elected.dev/cluster%3D" + name() + ",app.kubernetes.io/managed-by%3Delected"
            : roleLabel();
    return "/api/v1/namespaces/" + namespace() + "/pods?labelSelector=" + selector;
  }

  /** A list of just this resource, which can be watched. */
  public String path() {
    return pathOf(kind.plural(), namespace(), name());
  }

  public static String pathOf(String plural, String namespace, String name) {
    return "/apis/elected.dev/v1/namespaces/%s/%s?fieldSelector=metadata.name%%3D%s"
        .formatted(namespace, plural, name);
  }

  /** This very resource in a later reading of its {@link #path}. */
  public Resource in(List<JsonNode> items) {
    return items.stream()
        .map(item -> new Resource(kind, item))
        .filter(later -> later.uid().equals(uid()))
        .findFirst()
        .orElseThrow(() -> new CommandFailure(name() + " was deleted"));
  }
}
