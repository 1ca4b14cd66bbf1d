package dev.elected.cluster.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.support.CanonicalJson;
import java.util.List;
import java.util.function.Consumer;

/**
 * A document that the operator stores, and later releases must read.
 *
 * @param migrations the first turns format 1 into format 2, and so on
 */
record StoredFormat<T>(Class<T> type, List<Consumer<ObjectNode>> migrations) {
  /** The format that this release writes. */
  int version() {
    return migrations.size() + 1;
  }

  /** Migrates an older format, and refuses a later one. */
  T read(String text, String where) {
    try {
      JsonNode stored = CanonicalJson.MAPPER.readTree(text);
      int format = stored.path("format").asInt();
      if (format < 1 || format > version()) {
        throw new Refusal(
            Reason.UNKNOWN_FORMAT,
            "%s has format %s, and this operator reads up to format %d. Nothing is changed; install the release that wrote it."
                .formatted(where, stored.path("format"), version()));
      }
      ObjectNode document = (ObjectNode) stored;
      migrations.subList(format - 1, migrations.size()).forEach(step -> step.accept(document));
      return CanonicalJson.MAPPER.treeToValue(document.put("format", version()), type);
    } catch (JsonProcessingException e) {
      throw new Refusal(
          Reason.UNKNOWN_FORMAT,
          where + " cannot be read, so nothing is changed: " + e.getOriginalMessage());
    }
  }
}
