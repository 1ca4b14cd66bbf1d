package dev.elected.engine.zookeeper;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.Refusal;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.settings.SettingType;
import dev.elected.engine.zookeeper.data.ZooKeeperData;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The rules for ZooKeeper's settings, wherever they are given: in zoo.cfg, or as system properties.
 */
record ZooKeeperSettings(ServerConfig config) {
  private static final String ENFORCE = "enforce.auth.enabled";
  private static final String SCHEMES = "enforce.auth.schemes";

  /** Its value, and how to name it to the user. */
  private record Setting(String field, String value) {}

  void check() {
    refuse(
        "sessionRequireClientSASLAuth",
        "true",
        "The operator and backups have no SASL login, so they could do nothing. Remove it; to keep strangers out, use spec.tls.");
    refuse("leaderServes", "no", "The operator could not reach the leader. Remove it.");
    allow("electionAlg", "3", "3, the only algorithm that is left");
    allow("snapshot.compression.method", "gz|snappy", "gz or snappy");
    allow("autopurge.snapRetainCount", "[3-9]|\\d{2,}", "3 or more");
    checkSessionTimeouts();
    if (find(ENFORCE).value().isEmpty() && !find(SCHEMES).value().isEmpty()) {
      throw Refusal.invalid(
          find(SCHEMES).field() + " has no effect without " + ENFORCE + ". Remove it.");
    }
    if (!meetsAScheme()) {
      refuse(
          ENFORCE,
          "true",
          "The operator and backups would meet none of enforce.auth.schemes. Add x509 there, with spec.tls and its clientAuth Required.");
    }
    ZooConfig.typed(config)
        .forEach(
            (key, value) -> {
              boolean positive = key.matches("tickTime|initLimit|syncLimit|jute.maxbuffer");
              // Only the two log sizes are read as longs. The server drops any other number that is
              // no int.
              if (value.isIntegralNumber()
                  && ((positive && value.asLong() < 1)
                      || (!value.canConvertToInt() && !key.endsWith("InKb")))) {
                throw Refusal.invalid(
                    "spec.config.%s is %s; it must be from %d to %d."
                        .formatted(key, value, positive ? 1 : 0, Integer.MAX_VALUE));
              }
            });
  }

  void checkForAuth() {
    Release release = config.release();
    if (release.isBefore(3, 8, 4) || (release.minor() == 9 && release.isBefore(3, 9, 2))) {
      throw Refusal.version(
          "spec.auth needs ZooKeeper 3.8.4, 3.9.2 or later. %s lets anyone watch any znode."
              .formatted(release));
    }
    refuse(
        "enableEagerACLCheck",
        "true",
        "With spec.auth, no user could make a znode at the top of its path. Remove it.");
    refuse(
        "readonlymode.enabled",
        "true",
        "A read-only server would not keep users to their paths, so spec.auth forbids it.");
  }

  private void checkSessionTimeouts() {
    Duration tick = ZooConfig.tick(config);
    long least = millis("minSessionTimeout", 2 * tick.toMillis());
    long most = millis("maxSessionTimeout", ZooConfig.longestSession((int) tick.toMillis()));
    if (least > most) {
      throw Refusal.invalid(
          "spec.config.maxSessionTimeout is %d ms, which is below minSessionTimeout, %d ms. A number with no unit is in milliseconds."
              .formatted(most, least));
    }
  }

  /** ZooKeeper takes -1 for unset. */
  private long millis(String key, long otherwise) {
    JsonNode given = ZooConfig.typed(config).get(key);
    return given == null || given.asLong() == -1 ? otherwise : given.asLong();
  }

  /** A server without the setting takes a TTL node for a dead session's, and deletes it. */
  boolean keepsTtlNodes() {
    return find(ZooKeeperData.TTL_NODES).value().equalsIgnoreCase("true");
  }

  /**
   * Under mutual TLS, the probe's plain port would otherwise let a sidecar or a port-forward in.
   * The probe's commands need no session.
   */
  Map<String, String> enforcedLogin() {
    boolean usersOwn = !find(ENFORCE).value().isEmpty() && !find(SCHEMES).value().isEmpty();
    String provider = find("ssl.authProvider").value();
    return config.encryption().clientCertificates()
            && !config.encryption().takesPlainClients()
            && !usersOwn
            && !find(ENFORCE).value().equalsIgnoreCase("false")
        ? Map.of(ENFORCE, "true", SCHEMES, provider.isEmpty() ? "x509" : provider)
        : Map.of();
  }

  private boolean meetsAScheme() {
    List<String> schemes = List.of(find(SCHEMES).value().split(" *, *", -1));
    return !enforcedLogin().isEmpty()
        || schemes.contains("ip")
        || (schemes.contains("x509") && config.encryption().clientCertificates());
  }

  private void refuse(String key, String value, String why) {
    Setting setting = find(key);
    if (setting.value().equalsIgnoreCase(value)) {
      throw Refusal.invalid(setting.field() + " is " + setting.value() + ". " + why);
    }
  }

  private void allow(String key, String values, String inWords) {
    Setting setting = find(key);
    if (!setting.value().isEmpty() && !setting.value().matches(values)) {
      throw Refusal.invalid(
          "%s is %s; it takes %s.".formatted(setting.field(), setting.value(), inWords));
    }
  }

  /** zoo.cfg overrides the JVM's options, of which the last one counts. */
  private Setting find(String key) {
    JsonNode configured = ZooConfig.typed(config).get(key);
    if (configured != null) {
      return new Setting("spec.config." + key, SettingType.text(configured).strip());
    }
    String property = (JvmOptions.isPlainProperty(key) ? "-D" : "-Dzookeeper.") + key;
    String value =
        config.jvmOptions().stream()
            .filter(option -> option.startsWith(property + "="))
            .reduce("", (earlier, later) -> later.substring(property.length() + 1));
    return new Setting(property + " in spec.jvmOptions", value.strip());
  }
}
