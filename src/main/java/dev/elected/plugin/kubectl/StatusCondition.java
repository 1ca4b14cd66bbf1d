package dev.elected.plugin.kubectl;

import com.fasterxml.jackson.databind.JsonNode;

/** A condition. One that is absent does not hold, and has no words. */
public record StatusCondition(boolean holds, String reason, String message) {

  public static StatusCondition in(JsonNode resource, String type) {
    return resource
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .map(
            found ->
                new StatusCondition(
                    found.path("status").asText().equals("True"),
                    found.path("reason").asText(),
                    found.path("message").asText()))
        .orElse(new StatusCondition(false, "", ""));
  }

  public String line() {
    return reason + ": " + message;
  }
}
