package dev.elected.certificates;

import java.time.Instant;
import java.util.Optional;
import org.bouncycastle.cert.X509CertificateHolder;

/**
 * Issues users' certificates. They end when the members' do, and so are renewed along with those.
 *
 * @param authority has no key while a user's CA is being replaced by another
 */
public record UserCertificates(CertifiedKey authority, Instant expiry) {
  /** The most that X.509 allows a common name. */
  public static final int LONGEST_NAME = 64;

  public static UserCertificates in(TrustDomain clients, Optional<CertifiedKey> given) {
    return new UserCertificates(
        given.filter(own -> own.chain().equals(clients.issuer().chain())).orElse(clients.issuer()),
        Instant.ofEpochSecond(clients.expiresAt()));
  }

  /** The one that the user has, if that is still right; nothing if no other can be signed now. */
  public Optional<CertifiedKey> keepOrIssue(CertifiedKey held, String name, Instant now) {
    if (isCurrent(held, name)) {
      return Optional.of(held);
    }
    return authority.key().isEmpty()
        ? Optional.empty()
        : Optional.of(Signing.user(authority, name, now, expiry));
  }

  private boolean isCurrent(CertifiedKey held, String name) {
    try {
      X509CertificateHolder certificate = Pem.first(held.chain());
      return !held.key().isEmpty()
          && certificate.getSubject().equals(Signing.userSubject(name))
          && certificate.getIssuer().equals(Pem.first(authority.chain()).getSubject())
          && certificate.getNotAfter().toInstant().equals(expiry);
    } catch (IllegalArgumentException missingOrDamaged) {
      return false;
    }
  }
}
