package dev.elected.cluster.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.elected.certificates.CertifiedKey;
import dev.elected.certificates.Signing;
import dev.elected.engine.Engine;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a member without {@code spec.tls} shows to the operator, so that its password is encrypted
 * and goes to no other server. No other client sees it, and it is never renewed.
 *
 * @param files by their keys in the credentials Secret
 */
public record LoginCertificate(Map<String, String> files) {
  public static final String AUTHORITY = "login-ca.pem";
  public static final List<String> FILES = List.of(AUTHORITY, "login.crt", "login.pem");
  private static final Duration LIFETIME = Duration.ofDays(100 * 365);

  public static LoginCertificate issue(String namespace, Instant now) {
    Signing.Sole made = Signing.sole(List.of(hostsIn(namespace)), now, now.plus(LIFETIME));
    CertifiedKey server = made.server();
    return new LoginCertificate(
        Map.of(
            AUTHORITY,
            made.authority(),
            "login.crt",
            server.chain(),
            "login.pem",
            server.key() + server.chain()));
  }

  public static Optional<LoginCertificate> in(Map<String, String> secret) {
    return secret.keySet().containsAll(FILES)
        ? Optional.of(
            new LoginCertificate(Maps.toMap(FILES, key -> requireNonNull(secret.get(key)))))
        : Optional.empty();
  }

  /**
   * Whether the operator logs in to that engine with a password, also without {@code spec.auth}.
   */
  public static boolean isNeeded(Engine engine) {
    return !engine.verifiers("").isEmpty();
  }

  /** One that was copied from another namespace is not. */
  public boolean isFor(String namespace) {
    return new CertifiedKey(requireNonNull(files.get("login.crt")), "")
        .dnsNames()
        .contains(hostsIn(namespace));
  }

  private static String hostsIn(String namespace) {
    return "*." + namespace + ".svc";
  }

  public String authority() {
    return requireNonNull(files.get(AUTHORITY));
  }

  @Override
  public String toString() {
    return "LoginCertificate";
  }
}
