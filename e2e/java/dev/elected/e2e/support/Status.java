package dev.elected.e2e.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** One reading of a resource's status. Absent numbers read as 0, and absent text as empty. */
public record Status(JsonNode resource) {

  /** A condition, if it was set for the current generation. */
  public record Condition(boolean isTrue, String reason, String message) {}

  public JsonNode at(String pointer) {
    return resource.at("/status" + pointer);
  }

  public Condition condition(String type) {
    long generation = resource.at("/metadata/generation").asLong();
    for (JsonNode it : at("/conditions")) {
      if (it.path("type").asText().equals(type)
          && it.path("observedGeneration").asLong() == generation) {
        return new Condition(
            it.path("status").asText().equals("True"),
            it.path("reason").asText(),
            it.path("message").asText());
      }
    }
    return new Condition(false, "", "");
  }

  public boolean is(String type) {
    return condition(type).isTrue();
  }

  public int wantedReplicas() {
    return resource.at("/spec/replicas").asInt();
  }

  /** The member IDs that the spec asks for. */
  public List<Integer> wantedIds() {
    int first = resource.at("/spec/firstMemberID").asInt(1);
    return IntStream.range(first, first + wantedReplicas()).boxed().toList();
  }

  public int replicas() {
    return at("/replicas").asInt();
  }

  public int leaderId() {
    return at("/leader/id").asInt();
  }

  public String leaderPod() {
    return at("/leader/podName").asText();
  }

  public long term() {
    return at("/term").asLong();
  }

  public long incarnation() {
    return at("/incarnation").asLong();
  }

  /** The acknowledgement of a one-off action. */
  public Optional<JsonNode> action(String token) {
    return at("/actions")
        .valueStream()
        .filter(it -> it.path("token").asText().equals(token))
        .findAny();
  }

  @Override
  public String toString() {
    return at("").toString();
  }

  /** All that the conditions say. */
  public String words() {
    return at("/conditions").toString();
  }
}
