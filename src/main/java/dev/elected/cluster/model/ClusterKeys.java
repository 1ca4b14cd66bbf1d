package dev.elected.cluster.model;

import dev.elected.api.Refusal;
import dev.elected.certificates.UserCertificates;
import dev.elected.engine.RootLogin;
import dev.elected.support.CanonicalJson;
import java.util.Map;
import java.util.Optional;

/**
 * A cluster's secrets during one pass.
 *
 * @param password with which the operator reconfigures members, where the engine takes a generated
 *     one
 * @param root none without {@code spec.auth}
 * @param userCertificates absent without {@code spec.tls}
 * @param refusal what is wrong with a Secret that the spec names; the cluster runs on with the old
 *     keys
 */
public record ClusterKeys(
    String password,
    RootLogin root,
    Optional<LoginCertificate> login,
    Optional<Certificates> certificates,
    Optional<UserCertificates> userCertificates,
    Optional<Refusal> refusal) {
  /**
   * What a revision holds of the keys, none of which is secret.
   *
   * @param password tells passwords apart, and is far too short to help in guessing one
   * @param login tells login certificates apart; empty if there is none
   * @param certificates their {@link Certificates#stamp}; empty if there are none
   */
  public record Versions(
      String password,
      String login,
      String certificates,
      long expiresAt,
      Optional<Refusal> refusal) {}

  public Versions versions() {
    return new Versions(
        password.isEmpty() ? "" : CanonicalJson.digest(password).substring(0, 6),
        login.map(own -> CanonicalJson.tag(6, own.authority())).orElse(""),
        certificates.map(Certificates::stamp).orElse(""),
        certificates.map(Certificates::expiresAt).orElse(0L),
        refusal);
  }

  public Map<String, String> forClients() {
    return certificates.map(Certificates::forClients).orElse(Map.of());
  }

  @Override
  public String toString() {
    return "Keys";
  }
}
