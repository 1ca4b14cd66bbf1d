package dev.elected.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An enum whose constants are public, in status and Events. */
public interface ApiName {
  String name();

  /** As Kubernetes writes such words: {@code NO_LEADER} is NoLeader. */
  @JsonValue
  default String title() {
    return Stream.of(name().split("_", -1))
        .map(
            word ->
                word.equals("TLS")
                    ? word
                    : word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }

  /** For the planner's enums, which do not know the API. */
  static String titleOf(Enum<?> constant) {
    return ((ApiName) constant::name).title();
  }
}
