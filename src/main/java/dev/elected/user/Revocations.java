package dev.elected.user;

import com.google.common.collect.Maps;
import dev.elected.api.Reason;
import dev.elected.api.user.ElectedUser;
import dev.elected.engine.LoginStore;
import dev.elected.kube.ApiServer;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.NotYet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Ends the logins that the operator made, and that no resource may have any more. */
record Revocations(
    ApiServer kube,
    NamespaceAdmission admission,
    KnownLogins.Session logins,
    Predicate<String> watched) {

  /** Returns whether none is left. */
  boolean revokeAllBut(List<ElectedUser> users) {
    Map<String, ElectedUser> byOwner = Maps.uniqueIndex(users, UserRules::ownerOf);
    boolean done = true;
    try {
      for (var entry : Map.copyOf(logins.entries()).entrySet()) {
        String owner = entry.getValue().owner();
        try {
          if (!owner.isEmpty()
              && (!isEntitled(owner, byOwner.get(owner))
                  || isRenamed(entry.getKey(), byOwner.get(owner)))) {
            logins.revoke(owner, entry.getKey());
            new EventRecorder(kube)
                .normal(
                    Reason.LOGIN_REVOKED,
                    "The login %s of %s is revoked.".formatted(entry.getKey(), owner));
          }
        } catch (NotYet | KubernetesClientException unknown) {
          done = false;
        }
      }
      return done;
    } catch (IOException clusterIsDown) {
      return false;
    }
  }

  /** The old name stays until the new one works. */
  private boolean isRenamed(String username, @Nullable ElectedUser user) throws IOException {
    if (user == null || UserRules.usernameOf(user).equals(username)) {
      return false;
    }
    LoginStore.StoredLogin next = logins.entries().get(UserRules.usernameOf(user));
    return next != null && next.owner().equals(UserRules.ownerOf(user)) && !next.stamp().isEmpty();
  }

  /** A cache that is empty or behind must not lock an application out. */
  private boolean isEntitled(String owner, @Nullable ElectedUser cached) {
    Optional<ElectedUser> user = cached == null ? live(owner) : Optional.of(cached);
    var cluster = kube.owner().id();
    return user.filter(
            found -> !found.isMarkedForDeletion() && UserRules.clusterOf(found).equals(cluster))
        .filter(admission::admits)
        .isPresent();
  }

  /** A namespace that the operator does not watch holds no users. */
  private Optional<ElectedUser> live(String owner) {
    if (!owner.matches("[-a-z0-9]+/[a-z0-9][-.a-z0-9]*")) {
      return Optional.empty();
    }
    String[] parts = owner.split("/", 2);
    return Optional.of(parts[0])
        .filter(watched)
        .map(
            namespace ->
                kube.client()
                    .resources(ElectedUser.class)
                    .inNamespace(namespace)
                    .withName(parts[1])
                    .get());
  }
}
