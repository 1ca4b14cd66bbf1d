package dev.elected.user;

import static java.util.Objects.requireNonNull;

import dev.elected.cluster.model.AuthCluster;
import dev.elected.engine.Login;
import dev.elected.engine.LoginStore;
import dev.elected.kube.Kube;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's logins as they were last listed, and changed since. A pass in which nothing is to do
 * therefore makes no call to the cluster.
 */
final class KnownLogins {
  private static final Duration FRESH = Duration.ofSeconds(55);

  private @Nullable Map<String, LoginStore.StoredLogin> entries;
  private String data = "";
  private long listAt;

  /** For one pass, which stops calling the cluster after its first failure. */
  final class Session implements AutoCloseable {
    private final AuthCluster cluster;
    private final Kube kube;
    private @Nullable LoginStore store;
    private @Nullable IOException failure;

    private Session(AuthCluster cluster, Kube kube) {
      this.cluster = cluster;
      this.kube = kube;
    }

    /** Whether the logins have been listed at all since the data last went back. */
    boolean isKnown() {
      return entries != null;
    }

    boolean hasFailed() {
      return failure != null;
    }

    /** By username. */
    Map<String, LoginStore.StoredLogin> entries() throws IOException {
      if (entries == null) {
        throw requireNonNull(failure);
      }
      return entries;
    }

    boolean has(Login login) throws IOException {
      return entryFor(login).equals(entries().get(login.username()));
    }

    void put(Login login) throws IOException {
      call(logins -> logins.put(login));
      entries().put(login.username(), entryFor(login));
      cluster.loginSet().run();
    }

    void revoke(String owner, String username) throws IOException {
      call(logins -> logins.revoke(owner, username));
      entries().remove(username);
    }

    private LoginStore.StoredLogin entryFor(Login login) {
      return new LoginStore.StoredLogin(login.owner(), login.stamp(cluster.root().usersKey()));
    }

    private void call(Call call) throws IOException {
      if (failure != null) {
        throw failure;
      }
      kube.checkTerm();
      try {
        if (store == null) {
          store = cluster.leader().orElseThrow(() -> new IOException("it has no leader")).logins();
        }
        call.on(store);
      } catch (IOException e) {
        failure = e;
        listAt = System.nanoTime();
        throw e;
      }
    }

    @Override
    public void close() {
      if (store != null) {
        store.close();
      }
    }
  }

  private interface Call {
    void on(LoginStore logins) throws IOException;
  }

  Session open(AuthCluster cluster, Kube kube) {
    if (!cluster.data().equals(data)) {
      data = cluster.data();
      entries = null;
    }
    var session = new Session(cluster, kube);
    if (entries == null || System.nanoTime() - listAt >= 0) {
      try {
        session.call(logins -> entries = logins.list());
        listAt = System.nanoTime() + FRESH.toNanos();
      } catch (IOException kept) {
        // The session gives it to whoever needs the cluster.
      }
    }
    return session;
  }
}
