package dev.elected.cluster.resources;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.Auth;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.MigrateFrom;
import dev.elected.api.cluster.Tls;
import dev.elected.certificates.CertifiedKey;
import dev.elected.certificates.Signing;
import dev.elected.cluster.model.BareFields;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Passwords;
import dev.elected.engine.Login;
import dev.elected.kube.KubeReader;
import dev.elected.kube.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the Secrets that a spec names, and throws a {@link Refusal} for one that is of no use. */
public final class UserSecrets {
  private UserSecrets() {}

  /** The spec's; or the last accepted one's, where the field was left bare. */
  static Optional<Auth> auth(ClusterSnapshot snapshot, ClusterRecord record) {
    return BareFields.in(snapshot.resource()).contains("auth")
        ? record.acceptedSpec().map(ClusterSpec::auth)
        : Optional.ofNullable(snapshot.spec().auth());
  }

  /**
   * Nothing unless the spec names one.
   *
   * @param accepted those that the operator has stored for root
   */
  public static Optional<String> rootPassword(
      KubeReader kube, ClusterSnapshot snapshot, ClusterRecord record, List<String> accepted) {
    Auth.SecretKey source = auth(snapshot, record).map(Auth::rootPasswordSecretRef).orElse(null);
    if (source == null) {
      return Optional.empty();
    }
    String field = "spec.auth.rootPasswordSecretRef";
    String given =
        Passwords.in(kube.get(Secret.class, source.name()).map(Secrets::text), source, field);
    // Data that the operator has run with a password may well have that very one.
    boolean mayBeInUse =
        accepted.isEmpty()
            ? record.ledger().founders() > 0 && (record.accepted().isEmpty() || record.hasUsers())
            : accepted.contains(given);
    Optional<String> flaw = Passwords.flaw(given, snapshot.engine().loginProvider().orElseThrow());
    if (flaw.isPresent() && !mayBeInUse) {
      throw Refusal.secret(field, source.name(), flaw.get());
    }
    return Optional.of(given);
  }

  /** That of the old cluster's administrator, if the spec names one. */
  public static Optional<Login> oldLogin(
      KubeReader kube, ClusterSnapshot snapshot, ClusterRecord record) {
    String field = "spec.migrateFrom.credentialsSecretRef";
    return record
        .migrateFrom(snapshot.spec())
        .map(MigrateFrom::credentialsSecretRef)
        .map(
            named -> {
              Map<String, String> secret = read(kube, field, named.name());
              var key = new Auth.SecretKey(named.name(), named.passwordKey());
              String administrator =
                  snapshot.engine().migrationSource().orElseThrow().administrator();
              return new Login(
                  "",
                  secret.getOrDefault("username", administrator).strip(),
                  Passwords.in(Optional.of(secret), key, field),
                  "/",
                  Login.Access.ROOT);
            });
  }

  public static Optional<CertifiedKey> authority(KubeReader kube, Tls tls, Instant now) {
    if (tls.caSecretRef() == null) {
      return Optional.empty();
    }
    String field = "spec.tls.caSecretRef";
    String name = tls.caSecretRef().name();
    try {
      return Optional.of(Signing.given(read(kube, field, name), now));
    } catch (IllegalArgumentException e) {
      throw Refusal.secret(field, name, String.valueOf(e.getMessage()));
    }
  }

  private static Map<String, String> read(KubeReader kube, String field, String name) {
    return kube.get(Secret.class, name)
        .map(Secrets::text)
        .orElseThrow(() -> Refusal.secret(field, name, "it does not exist"));
  }
}
