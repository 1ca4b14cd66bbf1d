package dev.elected.plugin.kubectl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.elected.plugin.output.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Asks the operator, through the API server's proxy, for what changes too fast to be in status. */
public record OperatorLink(Kubectl kubectl, Optional<String> namespace) {
  private static final String PATIENCE = "--request-timeout=3s";
  private static final String SELECTOR = "--selector=app.kubernetes.io/name=elected";

  /** Whether an operator looks after a resource. Without one, its status stands still. */
  public enum Care {
    PRESENT,
    ABSENT,
    UNKNOWN
  }

  /**
   * What the operator said.
   *
   * @param lag entries behind the leader, by member ID
   * @param cause why it could not be asked
   */
  public record LiveData(Care care, JsonNode lag, String cause) {
    static LiveData without(Care care, String cause) {
      return new LiveData(care, MissingNode.getInstance(), cause);
    }
  }

  /**
   * The replicas that were found.
   *
   * @param cause why there may be others; empty if there are none
   */
  public record Replicas(List<PodInfo> pods, String cause) {}

  public Replicas find() {
    try {
      return new Replicas(
          list(namespace.map("--namespace="::concat).orElse("--all-namespaces")), "");
    } catch (CommandFailure refused) {
      List<PodInfo> guessed = new ArrayList<>();
      if (namespace.isEmpty()) {
        // The usual namespace, and that of an install which has only its own.
        guessed.addAll(listIfAllowed("--namespace=elected-system"));
        guessed.addAll(listIfAllowed("--all-namespaces=false"));
      }
      return new Replicas(guessed, refused.message());
    }
  }

  public LiveData ask(Replicas replicas, Resource resource) {
    var first = new CompletableFuture<LiveData>();
    List<CompletableFuture<LiveData>> calls =
        replicas.pods().stream()
            .filter(pod -> pod.runs("operator"))
            .map(
                pod ->
                    Kubectl.inBackground(
                        () -> {
                          LiveData answer = ask(pod, resource);
                          if (answer.care() == Care.PRESENT) {
                            first.complete(answer);
                          }
                          return answer;
                        }))
            .toList();
    // A standby on a dead node must not hold up the leader's answer.
    CompletableFuture.anyOf(first, CompletableFuture.allOf(calls.toArray(CompletableFuture[]::new)))
        .join();
    return first.isDone()
        ? first.join()
        : Stream.concat(
                calls.stream().map(call -> call.join().cause()), Stream.of(replicas.cause()))
            .filter(cause -> !cause.isEmpty())
            .findFirst()
            .map(cause -> LiveData.without(Care.UNKNOWN, cause))
            .orElse(LiveData.without(Care.ABSENT, ""));
  }

  private LiveData ask(PodInfo replica, Resource resource) {
    String path =
        "/api/v1/namespaces/%s/pods/%s:8081/proxy/live/%s"
            .formatted(replica.namespace(), replica.name(), resource.uid());
    try {
      JsonNode reply = kubectl.json("get", PATIENCE, "--raw", path);
      return new LiveData(
          reply.path("inCharge").asBoolean() ? Care.PRESENT : Care.ABSENT, reply.path("lag"), "");
    } catch (CommandFailure failure) {
      return LiveData.without(Care.UNKNOWN, failure.message());
    }
  }

  private List<PodInfo> list(String where) {
    return PodInfo.in(kubectl.json("get", "pods", where, SELECTOR, PATIENCE, "-o", "json"));
  }

  private List<PodInfo> listIfAllowed(String where) {
    try {
      return list(where);
    } catch (CommandFailure refused) {
      return List.of();
    }
  }
}
