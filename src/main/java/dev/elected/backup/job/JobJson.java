package dev.elected.backup.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.elected.engine.data.DamagedDataException;
import java.io.UncheckedIOException;

/** The form of tasks, results, manifests and the record on a disk. */
public final class JobJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /** The version of each of those forms. */
  static final int FORMAT = 1;

  private JobJson() {}

  public static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> T read(String what, String text, Class<T> type) throws DamagedDataException {
    try {
      JsonNode tree = MAPPER.readTree(text);
      int format = tree.path("format").asInt();
      if (format > FORMAT) {
        throw new DamagedDataException(
            what + " has format " + format + ", which needs a later release of the operator");
      }
      if (format == FORMAT) {
        return MAPPER.treeToValue(tree, type);
      }
    } catch (JsonProcessingException e) {
      throw new DamagedDataException(what + " is damaged");
    }
    throw new DamagedDataException(what + " is damaged");
  }
}
