package dev.elected.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Random;

/** Seeded damage to well-formed requests. No result holds a line break. */
final class Fuzz {
  private static final List<String> VALUES =
      List.of(
          "null",
          "[]",
          "{}",
          "-1",
          "1e999",
          "1.5",
          "99999999999999999999",
          "9223372036854775807",
          "true",
          "\"\"",
          "\"\\ud800\"",
          "\"\\u0000\"",
          "[[[[",
          "{\"a\":{\"b\":1}}",
          "[".repeat(3000),
          "\"" + "x".repeat(20_000) + "\"");

  private Fuzz() {}

  static byte[] of(Random random, List<String> requests) {
    String text = requests.get(random.nextInt(requests.size())).replace('\'', '"');
    if (random.nextInt(3) > 0) {
      int colon = text.indexOf(':', random.nextInt(text.lastIndexOf(':') + 1));
      String value = VALUES.get(random.nextInt(VALUES.size()));
      String rest = text.substring(colon + 1).replaceFirst("^(\\{[^{}]*}|\\[[^]]*]|[^,}]*)", "");
      return (text.substring(0, colon + 1) + value + rest).getBytes(UTF_8);
    }
    byte[] bytes = text.getBytes(UTF_8);
    byte noise = (byte) random.nextInt(256);
    bytes[random.nextInt(bytes.length)] = noise == '\n' ? 0 : noise;
    return bytes;
  }
}
