package dev.elected.user;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.Auth;
import dev.elected.api.user.ElectedUser;
import dev.elected.api.user.UserStatus;
import dev.elected.certificates.CertifiedKey;
import dev.elected.certificates.UserCertificates;
import dev.elected.cluster.model.Passwords;
import dev.elected.engine.Login;
import dev.elected.engine.LoginStore;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.NotYet;
import dev.elected.kube.SecretWatches;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes one user what its spec says: first the login, then the Secret, so that no pod starts with a
 * login that does not work. A spec that is refused leaves the last login in force.
 *
 * @param unstored by UID, generated passwords that no Secret holds yet, so that another try changes
 *     no login
 */
record UserPass(
    Kube kube,
    ElectedUser user,
    UserRules rules,
    KnownLogins.Session logins,
    SecretWatches namedSecrets,
    Map<String, String> unstored,
    Instant now) {

  private record Wish(Login login, Map<String, String> entries) {}

  /** Returns false if it must be tried again with nothing to prompt that. */
  boolean run(NamespaceAdmission admission, Optional<Secret> cached) {
    var status = new UserStatusWriter(kube, user, now);
    try {
      admission.require(user);
      if (!logins.isKnown() && status.wasReady()) {
        refreshSecret(new UserSecret(kube, cached));
        return false;
      }
      Login login = apply(new UserSecret(kube, cached));
      if (rules.cluster().loginsInForce()) {
        status.ready(login, rules.cluster().owner());
      } else {
        status.awaitingLogins(rules.cluster().owner());
      }
      return true;
    } catch (Refusal refusal) {
      status.stalled(refusal);
      if (refusal.reason() != Reason.NAMESPACE_NOT_ALLOWED) {
        refreshLastLogin(new UserSecret(kube, cached));
      }
      return refusal.reason() != Reason.NAME_CONFLICT;
    } catch (IOException e) {
      if (rules.cluster().leader().isPresent() && !rules.cluster().loginsInForce()) {
        status.awaitingLogins(rules.cluster().owner());
        return false;
      }
      status.waiting(
          Reason.CLUSTER_UNAVAILABLE,
          "Waiting for the ElectedCluster %s: %s. See its status."
              .formatted(rules.cluster().owner(), KubeErrors.causeOf(e)));
    } catch (NotYet | KubernetesClientException e) {
      if (KubeErrors.raced(e)) {
        throw e;
      }
      status.waiting(Reason.RETRYING, KubeErrors.causeOf(e));
    }
    return false;
  }

  private Login apply(UserSecret cached) throws IOException {
    UserSecret secret = cached.stored().isPresent() ? cached : UserSecret.live(kube);
    Wish wish = wish(secret);
    if (cached.stored().isPresent()
        && !(logins.has(wish.login()) && secret.holds(wish.entries()))) {
      // A cache that is behind would bring an old password back.
      secret = UserSecret.live(kube);
      wish = wish(secret);
    }
    Login login = wish.login();
    if (!login.password().equals(secret.value(Passwords.KEY))) {
      // Someone may have dropped passwordSecretRef and then changed the password here.
      kube.requireLatestSpec(user);
    }
    if (!logins.has(login)) {
      requireFree(login);
      logins.put(login);
      new EventRecorder(kube)
          .normal(Reason.LOGIN_READY, "The login " + login.username() + " is set.");
    }
    // Its certificate alone would get another namespace into a cluster that asks for no login yet.
    if (rules.cluster().loginsInForce() || !rules.isTenant(user) || secret.stored().isPresent()) {
      secret.write(wish.entries());
      unstored.remove(kube.owner().uid());
    }
    return login;
  }

  private void requireFree(Login login) throws IOException {
    LoginStore.StoredLogin taken = logins.entries().get(login.username());
    if (taken != null && !taken.owner().equals(login.owner())) {
      throw new Refusal(
          Reason.NAME_CONFLICT,
          "The cluster has a user %s already, which %s. It is left alone; remove it, or give this one another name."
              .formatted(
                  login.username(),
                  taken.owner().isEmpty()
                      ? "someone made by hand"
                      : "is the ElectedUser " + taken.owner() + "'s"));
    }
  }

  /** A cluster that does not answer may be just what the new addresses or certificates are for. */
  private void refreshSecret(UserSecret secret) {
    String password = secret.value(Passwords.KEY);
    if (secret.stored().isPresent() && (user.getSpec().usesCertificate() || !password.isEmpty())) {
      secret.write(wish(secret, password).entries());
    }
  }

  /** The Secret's owner can edit it, so only a login that the cluster has as this user's counts. */
  private void refreshLastLogin(UserSecret secret) {
    try {
      for (Login.Access access : List.of(Login.Access.READ, Login.Access.READ_WRITE)) {
        Login last = secret.login(UserRules.ownerOf(user), access);
        if (logins.has(last)) {
          secret.write(entries(last, secret));
        }
      }
    } catch (IOException | Refusal | NotYet later) {
      // Status has the cause that the user can do something about.
    }
  }

  private Wish wish(UserSecret secret) {
    return wish(secret, user.getSpec().usesCertificate() ? "" : password(secret));
  }

  private Wish wish(UserSecret secret, String password) {
    Login login = rules.login(user, password);
    return new Wish(login, entries(login, secret));
  }

  private Map<String, String> entries(Login login, UserSecret secret) {
    Map<String, String> entries = rules.cluster().binding().entries(login);
    if (login.password().isEmpty()) {
      entries.putAll(certificate(secret, login.username()).entries());
    }
    return entries;
  }

  private String password(UserSecret secret) {
    Auth.SecretKey named = user.getSpec().passwordSecretRef();
    String field = "spec.passwordSecretRef";
    String password;
    try {
      password =
          named == null
              ? secret.value(Passwords.KEY)
              : Passwords.in(
                  namedSecrets.read(kube.owner().namespace(), named.name()), named, field);
    } catch (IOException e) {
      throw new NotYet("The Secret of " + field + " cannot be read: " + e.getMessage());
    }
    if (password.isEmpty()) {
      return unstored.computeIfAbsent(kube.owner().uid(), uid -> Passwords.generate());
    }
    Optional<String> flaw = Passwords.flaw(password, rules.cluster().binding().provider());
    if (flaw.isPresent()) {
      String name = named == null ? UserStatus.secretOf(kube.owner().name()) : named.name();
      throw new Refusal(
          Reason.SECRET_UNUSABLE, "In the Secret %s, %s.".formatted(name, flaw.get()));
    }
    return password;
  }

  private CertifiedKey certificate(UserSecret secret, String name) {
    if (name.length() > UserCertificates.LONGEST_NAME) {
      throw Refusal.invalid(
          "The username %s is longer than the %d characters that a certificate can hold. Use a shorter name, or a password."
              .formatted(name, UserCertificates.LONGEST_NAME));
    }
    return rules
        .cluster()
        .certificates()
        .orElseThrow(
            () ->
                Refusal.invalid(
                    "spec.login is Certificate, and the cluster's members ask for none. Give it spec.tls with clientAuth: Required, or use a password."))
        .keepOrIssue(new CertifiedKey(secret.value("tls.crt"), secret.value("tls.key")), name, now)
        .orElseThrow(
            () ->
                new NotYet(
                    "The cluster's CA is being replaced, and the new one signs after an hour."));
  }
}
