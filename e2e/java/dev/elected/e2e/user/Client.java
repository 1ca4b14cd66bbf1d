package dev.elected.e2e.user;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Wait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** An engine's own client, with what a Secret gives it. Each call makes a new connection. */
public interface Client {
  /** The cluster refused the login or the request. Any other failure is an error. */
  final class Denied extends RuntimeException {
    private static final long serialVersionUID = 1;

    Denied(String answer) {
      super(answer);
    }
  }

  static Client of(Engine engine, Map<String, String> secret) {
    return engine.equals(Engine.ETCD) ? new EtcdClient(secret) : new ZooKeeperClient(secret);
  }

  /** The same Secret with other values, given as key and value in turn. */
  static Map<String, String> with(Map<String, String> secret, String... changes) {
    Map<String, String> changed = new HashMap<>(secret);
    for (int i = 0; i < changes.length; i += 2) {
      changed.put(changes[i], changes[i + 1]);
    }
    return changed;
  }

  static Map<String, String> onlyAt(int member, Map<String, String> secret) {
    Map<String, String> changed = new HashMap<>(secret);
    for (String key : List.of("endpoints", "tls-endpoints")) {
      changed.put(key, secret.get(key).split(",", -1)[member - 1]);
    }
    return changed;
  }

  /** On ZooKeeper, with the open ACL that most clients use. */
  void put(String key, String value);

  String get(String key);

  void removeMember();

  static void assertDenied(ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(Denied.class);
  }

  static void awaitDenied(String what, ThrowingCallable call) {
    Wait.untilAsserted(what + " to be denied", () -> assertDenied(call));
  }

  /** For a login that is on its way. */
  default void awaitValue(String key, String value) {
    Wait.untilAsserted(
        key + " to be readable",
        () ->
            assertThatCode(() -> assertThat(get(key)).isEqualTo(value)).doesNotThrowAnyException());
  }
}
