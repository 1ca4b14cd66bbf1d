package dev.elected.plugin.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.output.Terminal.Tone;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * One line of {@code events}.
 *
 * @param type Normal or Warning
 */
public record EventLine(String time, String type, String reason, String message) {

  public static EventLine of(JsonNode event) {
    return new EventLine(
        event.path("lastTimestamp").asText(event.at("/metadata/creationTimestamp").asText()),
        event.path("type").asText(),
        event.path("reason").asText(),
        event.path("message").asText());
  }

  static EventLine now(String type, String reason, String message) {
    return new EventLine(
        Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(), type, reason, message);
  }

  public String text() {
    return (type.equals("Warning") ? Tone.BUSY : Tone.PLAIN)
        .paint("%s  %-7s  %-17s  %s".formatted(time, type, reason, message));
  }
}
