package dev.elected.user;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.api.user.UserStatus;
import dev.elected.cluster.model.Passwords;
import dev.elected.engine.Login;
import dev.elected.kube.Kube;
import dev.elected.kube.Secrets;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The Secret NAME-user, which is also where a generated password or a certificate is kept. */
record UserSecret(Kube kube, Optional<Secret> stored) {

  static UserSecret live(Kube kube) {
    Optional<Secret> found = kube.get(Secret.class, UserStatus.secretOf(kube.owner().name()));
    found.ifPresent(kube.owner()::requireOwns);
    return new UserSecret(kube, found);
  }

  /** Empty if it has no such key. */
  String value(String key) {
    return stored
        .map(secret -> secret.getData().get(key))
        .map(encoded -> new String(Base64.getDecoder().decode(encoded), UTF_8))
        .orElse("");
  }

  /** The one that it holds, if that has this access. */
  Login login(String owner, Login.Access access) {
    return new Login(owner, value("username"), value(Passwords.KEY), value("path"), access);
  }

  boolean holds(Map<String, String> entries) {
    return stored
        .filter(secret -> secret.hasOwnerReferenceFor(kube.owner().uid()))
        .filter(secret -> Secrets.text(secret).equals(entries))
        .isPresent();
  }

  /** On the version that was read, so that a password which someone has just put in is not lost. */
  void write(Map<String, String> entries) {
    if (holds(entries)) {
      return;
    }
    Secret wish = Secrets.of(kube.owner().meta(UserStatus.secretOf(kube.owner().name())), entries);
    wish.setType("servicebinding.io/" + entries.get("type"));
    Secret last = stored.orElse(null);
    if (last != null && last.getType().equals(wish.getType())) {
      List<OwnerReference> owners = wish.getMetadata().getOwnerReferences();
      wish.setMetadata(last.getMetadata().edit().withOwnerReferences(owners).build());
      kube.update(wish);
    } else {
      // A Secret's type cannot change.
      stored.ifPresent(kube::delete);
      kube.create(wish);
    }
  }
}
