package dev.elected.plugin.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.elected.support.Json;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The flag {@code -o}. */
public final class Output {
  /** In lower case, as the help shows them. */
  public enum Format {
    text,
    json,
    yaml
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, json or yaml.")
  Format format = Format.text;

  public boolean isText() {
    return format == Format.text;
  }

  /** In JSON it is one line, so that a stream of them is JSON lines. */
  public String of(JsonNode value, Supplier<String> text) {
    return switch (format) {
      case text -> text.get();
      case json -> Json.writeAscii(value);
      case yaml -> Json.write(new YAMLMapper().writer(), value).stripTrailing();
    };
  }
}
