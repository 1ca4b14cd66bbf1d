package dev.elected.engine.zookeeper;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.Refusal;
import dev.elected.engine.AuthMode;
import dev.elected.engine.Encryption;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import dev.elected.engine.StartScripts;
import dev.elected.engine.settings.SettingCatalog;
import dev.elected.engine.settings.SettingType;
import dev.elected.quorum.ledger.TlsPhase;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes the part of zoo.cfg that is the same for every member. */
final class ZooConfig {
  private static final int TICK_MILLIS = 500;
  private static final int FAILURE_MILLIS = 3_000;
  private static final int FIRST_SYNC_MILLIS = 300_000;
  private static final int LONGEST_SESSION_MILLIS = 120_000;
  private static final int LOOPBACK_PORT = 2182;
  private static final String COMMANDS = "4lw.commands.whitelist";

  private ZooConfig() {}

  static String staticFile(ServerConfig serverConfig) {
    Map<String, String> given = new TreeMap<>();
    typed(serverConfig).forEach((key, value) -> given.put(key, text(key, value)));
    given.keySet().removeIf(JvmOptions::isPlainProperty);
    Map<String, Object> config = defaults((int) tick(serverConfig).toMillis());
    config.putAll(given);
    config.putAll(new ZooKeeperSettings(serverConfig).enforcedLogin());
    // The operator and the readiness probe depend on the first two.
    config.put(
        COMMANDS,
        "srvr,conf,ruok,mntr" + (given.containsKey(COMMANDS) ? "," + given.get(COMMANDS) : ""));
    config.put("dataDir", ServerConfig.DATA + "/zookeeper");

    config.put("reconfigEnabled", true);
    config.put("standaloneEnabled", false);
    config.put("quorumListenOnAllIPs", true);
    config.put("electionPortBindRetry", 0);
    // It shows every system property, the super digest among them, to anyone who asks.
    config.put("admin.enableServer", false);
    listen(serverConfig.encryption(), config);
    if (serverConfig.auth() != AuthMode.OFF) {
      config.put("authProvider.x509", "dev.elected.zookeeper.CertificateLogins");
      config.put("elected.usersKey", ServerConfig.USERS + "/users-key");
      config.put("elected.allowAnonymous", serverConfig.auth() == AuthMode.OPTIONAL);
    }
    if (serverConfig.loginTls()) {
      listenForLogins(config);
    }
    return StartScripts.lines(
        config.entrySet().stream().map(setting -> setting.getKey() + "=" + setting.getValue()));
  }

  /** The readiness probe is a shell script, so it needs a plain port, if only on loopback. */
  static int plainPort(Encryption encryption) {
    return encryption.takesPlainClients() ? ZooKeeper.CLIENT : LOOPBACK_PORT;
  }

  private static void listen(Encryption encryption, Map<String, Object> config) {
    config.put("clientPort", plainPort(encryption));
    if (!encryption.takesTls()) {
      return;
    }
    takeTls(config);
    if (encryption.takesPlainClients()) {
      config.put("client.portUnification", true);
    } else {
      config.put("clientPortAddress", "127.0.0.1");
      config.put("secureClientPort", ZooKeeper.CLIENT);
    }

    config.put("ssl.clientAuth", encryption.clientCertificates() ? "need" : "none");
    config.put("portUnification", encryption.level() < TlsPhase.TOP_LEVEL);
    config.put("sslQuorum", encryption.level() > 1);
    // A peer dials from its pod's address, which no certificate names.
    config.put("ssl.quorum.hostnameVerification", false);
    // Closing a TLS socket to a dead peer is slow, and would hold up the election.
    config.put("leader.closeSocketAsync", true);
    config.put("learner.closeSocketAsync", true);
    // The start script keeps these copies current.
    config.put("ssl.keyStore.location", "/tmp/server.pem");
    config.put("ssl.trustStore.location", "/tmp/server-ca.jks");
    config.put("client.certReload", true);
    config.put("ssl.quorum.keyStore.location", "/tmp/peer.pem");
    config.put("ssl.quorum.trustStore.location", "/tmp/peer-ca.jks");
    config.put("sslQuorumReloadCertFiles", true);
  }

  /** Plain clients notice nothing. */
  private static void listenForLogins(Map<String, Object> config) {
    takeTls(config);
    config.put("client.portUnification", true);
    config.put("ssl.clientAuth", "none");
    config.put("ssl.keyStore.location", ServerConfig.VERIFIERS + "/login.pem");
    config.put("ssl.trustStore.location", ServerConfig.VERIFIERS + "/login-ca.pem");
  }

  private static void takeTls(Map<String, Object> config) {
    config.put("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory");
    // The server adds this by itself only for a port that takes nothing but TLS.
    config.put("authProvider.x509", "org.apache.zookeeper.server.auth.X509AuthenticationProvider");
  }

  static SortedMap<String, JsonNode> typed(ServerConfig serverConfig) {
    return Settings.typed(
        SettingCatalog.of("zookeeper"), serverConfig.settings(), tick(serverConfig));
  }

  static Duration tick(ServerConfig serverConfig) {
    return Duration.ofMillis(
        Optional.ofNullable(serverConfig.settings().get("tickTime"))
            .flatMap(given -> SettingType.MILLISECONDS.convert(given, Settings.NO_TICK))
            .map(JsonNode::asLong)
            .filter(millis -> millis > 0 && millis < 10_000_000)
            .orElse((long) TICK_MILLIS));
  }

  /** The keys that zoo.cfg has whatever the user sets, where they override a system property. */
  static Set<String> defaultKeys() {
    Set<String> keys = new HashSet<>(defaults(TICK_MILLIS).keySet());
    keys.add(COMMANDS);
    return keys;
  }

  static int longestSession(int tick) {
    return Math.max(LONGEST_SESSION_MILLIS, 20 * tick);
  }

  /** Limits are counted in ticks, so they follow the tick. */
  private static Map<String, Object> defaults(int tick) {
    int syncLimit = Math.max(2, ticks(FAILURE_MILLIS, tick));
    Map<String, Object> config = new TreeMap<>();
    config.put("tickTime", tick);
    config.put("syncLimit", syncLimit);
    config.put("initLimit", ticks(FIRST_SYNC_MILLIS, tick));
    config.put("maxSessionTimeout", longestSession(tick));
    // These would otherwise wait as long as a first sync may take, for a peer that is gone.
    config.put("connectToLearnerMasterLimit", syncLimit);
    config.put("leader.maxTimeToWaitForEpoch", FAILURE_MILLIS);
    config.put("fastleader.maxNotificationInterval", 1000);
    config.put("cnxTimeout", 2000);
    config.put("tcpKeepAlive", true);
    config.put("maxClientCnxns", 300);
    config.put("autopurge.purgeInterval", 1);
    config.put("autopurge.snapRetainCount", 3);
    return config;
  }

  private static int ticks(int millis, int tick) {
    return (millis + tick - 1) / tick;
  }

  /** The server rewrites its file without escaping, so an escape could later become a new line. */
  private static String text(String key, JsonNode value) {
    String text = SettingType.text(value).strip();
    if (text.contains("\\")) {
      throw Refusal.invalid(
          "spec.config." + key + " holds a backslash, which zoo.cfg cannot keep.");
    }
    return text;
  }
}
