package dev.elected.engine.zookeeper;

import dev.elected.api.Refusal;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import java.util.List;
import java.util.Optional;

/** The settings with which a server would serve its clients, and not the operator or a backup. */
final class LockoutSettings {
  /** Its value, and how to name it to the user. */
  private record Setting(String field, String value) {}

  private LockoutSettings() {}

  static void refuse(ServerConfig serverConfig) {
    refuse(
        serverConfig,
        "sessionRequireClientSASLAuth",
        "true",
        "The operator and backups have no SASL login, so they could do nothing. Remove it; to keep strangers out, use spec.tls.");
    refuse(
        serverConfig, "leaderServes", "no", "The operator could not reach the leader. Remove it.");
    if (!meetsAScheme(serverConfig)) {
      refuse(
          serverConfig,
          "enforce.auth.enabled",
          "true",
          "The operator and backups would meet none of enforce.auth.schemes. Add x509 there, with spec.tls and its clientAuth Required.");
    }
  }

  private static boolean meetsAScheme(ServerConfig serverConfig) {
    List<String> schemes =
        List.of(
            find(serverConfig, "enforce.auth.schemes")
                .map(Setting::value)
                .orElse("")
                .split(" *, *", -1));
    return schemes.contains("ip")
        || (schemes.contains("x509") && serverConfig.encryption().clientCertificates());
  }

  private static void refuse(ServerConfig serverConfig, String key, String value, String why) {
    find(serverConfig, key)
        .filter(setting -> setting.value().equalsIgnoreCase(value))
        .ifPresent(
            setting -> {
              throw Refusal.invalid(setting.field() + " is " + setting.value() + ". " + why);
            });
  }

  /** zoo.cfg overrides the JVM's options, of which the last one counts. */
  private static Optional<Setting> find(ServerConfig serverConfig, String key) {
    String property = "-Dzookeeper." + key;
    return Optional.ofNullable(serverConfig.settings().get(key))
        .map(value -> new Setting("spec.config." + key, Settings.text(value).strip()))
        .or(
            () ->
                serverConfig.jvmOptions().stream()
                    .filter(option -> option.startsWith(property + "="))
                    .reduce((earlier, later) -> later)
                    .map(
                        option ->
                            new Setting(
                                property + " in spec.jvmOptions",
                                option.substring(property.length() + 1).strip())));
  }
}
