package dev.elected.user;

import dev.elected.api.user.ElectedUser;
import dev.elected.cluster.model.AuthCluster;
import dev.elected.connect.JsonApi;
import dev.elected.kube.ApiServer;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.LeaderOnly;
import dev.elected.kube.Owner;
import dev.elected.kube.SecretWatches;
import dev.elected.support.Threads;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Keeps one cluster's logins those of its users, in passes of its own, so that any number of users
 * hold up no cluster's pass. The logins say whose they are, and one whose resource is gone is
 * revoked whenever the cluster next answers. So a user needs no finalizer.
 */
final class LoginSync implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(LoginSync.class);
  private static final Duration BETWEEN_PASSES = Duration.ofMillis(50);
  static final Duration RETRY = Duration.ofSeconds(2);
  private static final Duration POLL_NAMESPACES = Duration.ofSeconds(10);
  private static final Duration AT_REST = Duration.ofSeconds(60);

  /** A long pass starts afresh after this, so that a revocation does not wait for its end. */
  private static final Duration LONGEST_PASS = Duration.ofSeconds(2);

  private final Supplier<Optional<AuthCluster>> latest;
  private final LeaderOnly leaderOnly;
  private final UserCache cache;
  private final NamespaceLabels namespaces;
  private final SecretWatches namedSecrets;
  private final Runnable trigger;
  private final AtomicBoolean prompted = new AtomicBoolean();
  private final KnownLogins known = new KnownLogins();
  private final Map<String, String> unstored = new HashMap<>();
  private volatile boolean closed;

  LoginSync(
      Supplier<Optional<AuthCluster>> latest,
      LeaderOnly leaderOnly,
      UserCache cache,
      NamespaceLabels namespaces,
      JsonApi api,
      Runnable trigger) {
    this.latest = latest;
    this.leaderOnly = leaderOnly;
    this.cache = cache;
    this.namespaces = namespaces;
    this.namedSecrets = new SecretWatches(api, this::prompt);
    this.trigger = trigger;
  }

  /** A pass goes over all users, so a burst of changes shares one. */
  void prompt() {
    if (!prompted.getAndSet(true)) {
      var unused = Threads.after(BETWEEN_PASSES, trigger);
    }
  }

  /** Returns when the next is due. */
  Duration pass() {
    prompted.set(false);
    try {
      return latest
          .get()
          .flatMap(cluster -> leaderOnly.run(ownerOfLogins(cluster), kube -> pass(cluster, kube)))
          .orElse(RETRY);
    } finally {
      if (closed) {
        namedSecrets.close();
      }
    }
  }

  private static Owner ownerOfLogins(AuthCluster cluster) {
    return new Owner(
        cluster.owner().namespace(),
        cluster.owner().reference(),
        Map.of(ElectedUser.LABEL, ""),
        false);
  }

  private Duration pass(AuthCluster cluster, ApiServer kube) {
    List<ElectedUser> users =
        cache.usersOf(cluster.owner().id()).stream()
            .sorted(
                Comparator.comparing(
                        (ElectedUser user) ->
                            user.getStatus().observedGeneration()
                                == user.getMetadata().getGeneration())
                    .thenComparing(user -> user.getMetadata().getCreationTimestamp())
                    .thenComparing(UserRules::ownerOf))
            .toList();
    var rules = new UserRules(cluster, users);
    var admission = new NamespaceAdmission(rules, namespaces);
    long end = System.nanoTime() + LONGEST_PASS.toNanos();
    boolean done = true;
    try (KnownLogins.Session logins = known.open(cluster, kube)) {
      var revocations = new Revocations(kube, admission, logins, cache::watches);
      var unused = revocations.revokeAllBut(users);
      for (ElectedUser user : users) {
        if (closed || (System.nanoTime() - end > 0 && prompted.get())) {
          return Duration.ZERO;
        }
        done &= sync(user, kube.on(UserReconciler.ownerOf(user)), admission, logins);
      }
      // Again, for the names that users have just given up.
      done &= revocations.revokeAllBut(users) && !logins.hasFailed();
    }
    namedSecrets.dropUnused();
    unstored
        .keySet()
        .removeIf(uid -> users.stream().noneMatch(user -> user.getMetadata().getUid().equals(uid)));
    boolean polls = !namespaces.isWatched() && users.stream().anyMatch(rules::isTenant);
    return !done ? RETRY : polls ? POLL_NAMESPACES : AT_REST;
  }

  private boolean sync(
      ElectedUser user, Kube kube, NamespaceAdmission admission, KnownLogins.Session logins) {
    try {
      return new UserPass(
              kube, user, admission.rules(), logins, namedSecrets, unstored, Instant.now())
          .run(admission, cache.secretOf(user));
    } catch (KubernetesClientException e) {
      // One user's trouble holds up no other.
      LOG.logf(
          KubeErrors.raced(e) ? Logger.Level.DEBUG : Logger.Level.WARN,
          "%s: %s",
          kube.owner(),
          KubeErrors.causeOf(e));
      return false;
    }
  }

  @Override
  public void close() {
    closed = true;
    namedSecrets.close();
  }
}
