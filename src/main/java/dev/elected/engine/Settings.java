package dev.elected.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.elected.api.Refusal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Reads {@code spec.config}, so that a key is one key and a value is one value. */
public final class Settings {
  private static final Pattern KEY = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");
  private static final Pattern LINE_BREAKING = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");
  private static final int LARGEST = 16 * 1024;

  private Settings() {}

  /** The settings, with whole numbers as integers however they were written. */
  public static SortedMap<String, JsonNode> read(JsonNode config, Engine engine) {
    if (config.toString().length() > LARGEST) {
      throw Refusal.invalid("spec.config is larger than " + LARGEST + " characters.");
    }
    SortedMap<String, JsonNode> settings = new TreeMap<>();
    for (var setting : config.properties()) {
      String key = setting.getKey();
      if (!KEY.matcher(key).matches()) {
        throw Refusal.invalid(
            "spec.config has the key \""
                + key
                + "\"; a key holds only letters, digits, '.', '_' and '-'.");
      }
      if (owns(engine, key)) {
        throw Refusal.invalid("spec.config." + key + " is set by the operator. Remove it.");
      }
      settings.put(key, value(key, setting.getValue()));
    }
    return settings;
  }

  public static boolean owns(Engine engine, String key) {
    return engine.ownedSettings().stream().anyMatch(key.toLowerCase(Locale.ROOT)::matches);
  }

  /** The value as text, for a file that has no lists. */
  public static String text(JsonNode value) {
    if (!value.isArray()) {
      return value.asText();
    }
    List<String> items = new ArrayList<>();
    value.forEach(item -> items.add(item.asText()));
    return String.join(",", items);
  }

  public static void requireOneLine(String field, String text) {
    if (LINE_BREAKING.matcher(text).find()) {
      throw Refusal.invalid(field + " holds a line break or another control character.");
    }
  }

  private static JsonNode value(String key, JsonNode value) {
    if (!value.isArray()) {
      return scalar(key, value);
    }
    ArrayNode items = JsonNodeFactory.instance.arrayNode();
    value.forEach(item -> items.add(scalar(key, item)));
    return items;
  }

  private static JsonNode scalar(String key, JsonNode value) {
    if (value.isNull() || value.isContainerNode()) {
      throw Refusal.invalid(
          "spec.config." + key + " must be text, a number, a boolean or a list of those.");
    }
    requireOneLine("spec.config." + key, value.asText());
    // Helm prints large integers as 4.294967296e+09, in quotes or not.
    if (value.isNumber() || value.asText().matches("\\d(\\.\\d+)?e\\+\\d{1,2}")) {
      BigDecimal number = new BigDecimal(value.asText()).stripTrailingZeros();
      return number.scale() <= 0 ? BigIntegerNode.valueOf(number.toBigIntegerExact()) : value;
    }
    return value;
  }
}
