package dev.elected.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.support.Json;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;

/** Reads a caller's request strictly, since a misspelt guard would otherwise be no guard. */
public final class Requests {
  public static final int LONGEST = 64 * 1024;

  private Requests() {}

  public static ObjectNode parse(byte[] bytes) {
    if (bytes.length > LONGEST) {
      throw new RequestError(
          RequestError.Code.TOO_LARGE, "a request has at most " + LONGEST + " bytes");
    }
    try {
      if (Json.parse(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString())
          instanceof ObjectNode object) {
        return object;
      }
      throw RequestError.bad("a request is one JSON object");
    } catch (CharacterCodingException e) {
      throw RequestError.bad("the request is not UTF-8");
    } catch (IllegalArgumentException e) {
      throw RequestError.bad(String.valueOf(e.getMessage()));
    }
  }

  /** Removes that field, and returns its value. */
  public static long takeInteger(ObjectNode request, String name) {
    JsonNode value = request.remove(name);
    if (value == null || !value.isIntegralNumber() || !value.canConvertToLong()) {
      throw RequestError.bad("\"" + name + "\" must be given, as an integer");
    }
    return value.asLong();
  }

  public static void allowOnly(ObjectNode request, String... known) {
    for (var field : request.properties()) {
      if (!List.of(known).contains(field.getKey())) {
        throw RequestError.bad("unknown field \"" + field.getKey() + "\"");
      }
    }
  }
}
