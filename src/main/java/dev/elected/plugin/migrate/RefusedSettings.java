package dev.elected.plugin.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Refusal;
import dev.elected.engine.AuthMode;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Encryption;
import dev.elected.engine.Engine;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import dev.elected.engine.source.SpecDraft;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Moves what the operator would refuse from a draft to its list of what is not carried over. */
record RefusedSettings(String name, Engine engine, Release release) {
  /** Each refusal of the operator's own check names its setting or option. */
  void dropFrom(SpecDraft draft) {
    ObjectNode spec = draft.spec();
    ObjectNode config = spec.withObjectProperty("config");
    ArrayNode options = spec.withArrayProperty("jvmOptions");
    for (int left = Integer.MAX_VALUE; config.size() + options.size() < left; ) {
      left = config.size() + options.size();
      try {
        engine.checkSettings(serverConfig(spec));
      } catch (Refusal refusal) {
        String words = refusal.message();
        draft.notCarried(words.replace(" Remove it.", ""));
        config
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(
                key ->
                    words.matches(
                        ".*?\\b(spec\\.config\\.|the key \")" + Pattern.quote(key) + "[ \",].*"))
            .findFirst()
            .ifPresentOrElse(
                config::remove, () -> options.removeIf(option -> words.contains(option.asText())));
      }
    }
    Stream.of("config", "jvmOptions")
        .filter(field -> spec.path(field).isEmpty())
        .forEach(spec::remove);
  }

  private ServerConfig serverConfig(ObjectNode spec) {
    Function<String, OptionalLong> memory =
        kind ->
            Stream.of(spec.at("/resources/" + kind + "/memory").asText())
                .filter(text -> !text.isEmpty())
                .mapToLong(text -> new Quantity(text).getNumericalAmount().longValue())
                .findAny();
    return new ServerConfig(
        new ClusterAddresses("", name, ""),
        release,
        Settings.read(spec.path("config")),
        spec.path("jvmOptions").valueStream().map(JsonNode::asText).toList(),
        memory.apply("requests"),
        memory.apply("limits"),
        Encryption.NONE,
        /* loginTls= */ false,
        AuthMode.OFF);
  }
}
