package dev.elected.engine.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.engine.Login;
import dev.elected.engine.LoginProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What etcd's users may be, and what their clients need. */
final class EtcdLoginProvider implements LoginProvider {
  /** All that bcrypt takes. */
  private static final int LONGEST_PASSWORD = 72;

  @Override
  public boolean configuresLogins() {
    return false;
  }

  @Override
  public Optional<String> passwordFlaw(String password) {
    return Optional.of(
            "the password is longer than the " + LONGEST_PASSWORD + " bytes that etcd takes")
        .filter(unused -> password.getBytes(UTF_8).length > LONGEST_PASSWORD);
  }

  @Override
  public void checkLogin(Login login) {}

  @Override
  public Map<String, String> clientEntries(Login login, String endpoints) {
    return Map.of("prefix", login.prefix());
  }

  /** The image has no shell and no sleep. An unused gateway on loopback does nothing as well. */
  @Override
  public ClientProgram client(Set<String> keys) {
    Map<String, String> variables = new TreeMap<>();
    variables.put(
        "ETCDCTL_ENDPOINTS", keys.contains("tls-endpoints") ? "tls-endpoints" : "endpoints");
    if (keys.contains("password")) {
      variables.putAll(Map.of("ETCDCTL_USER", "username", "ETCDCTL_PASSWORD", "password"));
    }
    List<String> command = new ArrayList<>(List.of("etcdctl"));
    if (keys.contains("ca.crt")) {
      command.add("--cacert=" + BINDING + "/ca.crt");
      command.add("--cert=" + BINDING + "/tls.crt");
      command.add("--key=" + BINDING + "/tls.key");
    }
    return new ClientProgram(
        List.of("/usr/local/bin/etcd", "gateway", "start"), variables, command);
  }
}
