package dev.elected.engine.zookeeper;

import dev.elected.api.Refusal;
import dev.elected.engine.Login;
import dev.elected.engine.LoginProvider;
import dev.elected.engine.ServerConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.common.PathUtils;

/** What ZooKeeper's users may be, and what their clients need. */
final class ZooKeeperLoginProvider implements LoginProvider {
  private static final String CONNECT_STRING = "connect-string";
  private static final String JAAS = "jaas.conf";

  @Override
  public boolean configuresLogins() {
    return true;
  }

  @Override
  public void checkServer(ServerConfig serverConfig) {
    new ZooKeeperSettings(serverConfig).checkForAuth();
  }

  @Override
  public Optional<String> passwordFlaw(String password) {
    return Optional.of("the password has ${, which a JAAS file would take for a property")
        .filter(unused -> password.contains("${"));
  }

  @Override
  public void checkLogin(Login login) {
    if (login.username().equals(ZooKeeper.SUPER_USER)) {
      throw Refusal.invalid("spec.username is super, which is the operator's own. Choose another.");
    }
    try {
      PathUtils.validatePath(login.path());
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid("spec.path is no path of ZooKeeper's: " + e.getMessage() + ".");
    }
    if (Stream.of(ZooDefs.CONFIG_NODE, Quotas.quotaZookeeper, ZooKeeperLogins.RECORDS)
        .anyMatch(own -> Login.isWithin(login.path(), own))) {
      throw Refusal.invalid(
          "The path " + login.path() + " belongs to the servers. Set spec.path to another.");
    }
  }

  @Override
  public Map<String, String> clientEntries(Login login, String endpoints) {
    Map<String, String> entries = new TreeMap<>();
    entries.put(CONNECT_STRING, endpoints + (login.path().equals("/") ? "" : login.path()));
    if (!login.password().isEmpty()) {
      entries.put(
          JAAS,
          """
          Client {
            org.apache.zookeeper.server.auth.DigestLoginModule required
            username="%s"
            password="%s";
          };
          """
              .formatted(login.username(), login.password().replaceAll("[\"\\\\]", "\\\\$0")));
    }
    return entries;
  }

  /** The image's own logging would fill the output. */
  @Override
  public ClientProgram client(Set<String> keys) {
    List<String> options = new ArrayList<>(List.of("logback.configurationFile=/tmp/logback.xml"));
    if (keys.contains("ca.crt")) {
      options.add("zookeeper.client.secure=true");
      options.add("zookeeper.clientCnxnSocket=org.apache.zookeeper.ClientCnxnSocketNetty");
      options.add("zookeeper.ssl.keyStore.location=" + BINDING + "/tls-combined.pem");
      options.add("zookeeper.ssl.trustStore.location=" + BINDING + "/ca.crt");
      options.add("zookeeper.ssl.trustStore.type=PEM");
    }
    if (keys.contains(JAAS)) {
      options.add("java.security.auth.login.config=" + BINDING + "/" + JAAS);
      options.add("zookeeper.fips-mode=false");
    }
    String script =
        """
        echo '<configuration><root level="OFF"/></configuration>' >/tmp/logback.xml
        CLIENT_JVMFLAGS='-D%s' exec zkCli.sh -server "$SERVERS" "$@"
        """
            .formatted(String.join(" -D", options));
    return new ClientProgram(
        List.of("sleep", "infinity"),
        Map.of("SERVERS", keys.contains(CONNECT_STRING) ? CONNECT_STRING : "endpoints"),
        List.of("bash", "-c", script, "zkCli.sh"));
  }
}
