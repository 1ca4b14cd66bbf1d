package dev.elected.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.election.Campaign;
import dev.elected.election.Leadership;
import dev.elected.support.Json;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** One atomic change to the shared state: all of it happens, if all that it expects is so. */
public final class Transaction {
  static final int LARGEST_STATE = 16 * 1024;
  private static final int LONGEST_KEY = 256;

  private final ObjectNode request;

  /** Throws a {@link RequestError} unless the request is well formed. */
  public Transaction(ObjectNode request) {
    this.request = request;
    Requests.allowOnly(request, "expect", "set", "add", "delete");
    check(
        "expect", value -> value.isNull() || isText(value), "a string, or null for an absent key");
    check("set", Transaction::isText, "a string");
    check("add", value -> value.isIntegralNumber() && value.canConvertToLong(), "an integer");
    JsonNode deletes = request.path("delete");
    if (!deletes.isMissingNode()
        && !(deletes.isArray() && deletes.valueStream().allMatch(Transaction::isText))) {
      throw RequestError.bad("\"delete\" is a list of keys");
    }
    Set<String> changed = new HashSet<>();
    request.path("set").properties().forEach(entry -> once(changed, entry.getKey()));
    request.path("add").properties().forEach(entry -> once(changed, entry.getKey()));
    deletes.forEach(key -> once(changed, key.asText()));
  }

  /** Returns the state as this change left it. */
  public Map<String, String> commit(Campaign campaign, Leadership leadership)
      throws InterruptedException {
    // The committed record may hold the changes of later callers too.
    Map<String, String> result = new TreeMap<>();
    campaign.update(
        leadership,
        record -> {
          Map<String, String> next = applyTo(record.state());
          result.putAll(next);
          return record.withState(next);
        });
    return result;
  }

  Map<String, String> applyTo(Map<String, String> state) {
    for (var expected : request.path("expect").properties()) {
      if (!Objects.equals(state.get(expected.getKey()), expected.getValue().textValue())) {
        throw new RequestError(
            RequestError.Code.EXPECTATION_FAILED,
            "\"" + expected.getKey() + "\" has another value");
      }
    }
    Map<String, String> next = new TreeMap<>(state);
    request
        .path("set")
        .properties()
        .forEach(entry -> next.put(entry.getKey(), entry.getValue().asText()));
    request.path("delete").forEach(key -> next.remove(key.asText()));
    for (var entry : request.path("add").properties()) {
      try {
        long before = Long.parseLong(next.getOrDefault(entry.getKey(), "0"));
        next.put(entry.getKey(), Long.toString(Math.addExact(before, entry.getValue().asLong())));
      } catch (NumberFormatException | ArithmeticException e) {
        throw RequestError.bad("adding to \"" + entry.getKey() + "\" gives no 64-bit integer");
      }
    }
    if (Json.write(next).getBytes(UTF_8).length > LARGEST_STATE) {
      throw new RequestError(
          RequestError.Code.TOO_LARGE,
          "the state has at most " + LARGEST_STATE + " bytes, as JSON");
    }
    return next;
  }

  private void check(String field, Predicate<JsonNode> valid, String what) {
    JsonNode part = request.path(field);
    if (!part.isMissingNode() && !(part.isObject() && part.valueStream().allMatch(valid))) {
      throw RequestError.bad("\"" + field + "\" is an object, each of whose values is " + what);
    }
  }

  private static void once(Set<String> changed, String key) {
    if (key.isEmpty() || key.length() > LONGEST_KEY || !UTF_8.newEncoder().canEncode(key)) {
      throw RequestError.bad("a key is from 1 to " + LONGEST_KEY + " characters of Unicode");
    } else if (!changed.add(key)) {
      throw RequestError.bad("\"" + key + "\" is changed twice");
    }
  }

  private static boolean isText(JsonNode value) {
    return value.isTextual() && UTF_8.newEncoder().canEncode(value.asText());
  }
}
