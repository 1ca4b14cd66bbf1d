package dev.elected.engine;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.elected.quorum.ledger.TlsPhase;

/**
 * What a server's ports take.
 *
 * @param level a {@link TlsPhase#level}
 * @param clientCertificates a client that uses TLS must show a certificate
 * @param plaintextAllowed even at the top level
 * @param membersOnly it is there for {@code spec.auth} alone, so clients are not told of it
 * @param clientsFirst the client port is as at the top level, as it was in a cluster that was taken
 *     over
 */
public record Encryption(
    int level,
    boolean clientCertificates,
    boolean plaintextAllowed,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean membersOnly,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean clientsFirst) {
  public static final Encryption NONE = new Encryption(0, false, false, false, false);

  public static Encryption betweenMembers(int level) {
    return new Encryption(
        level,
        /* clientCertificates= */ false,
        /* plaintextAllowed= */ true,
        /* membersOnly= */ true,
        /* clientsFirst= */ false);
  }

  /**
   * Where the certificates are mounted. For each of {@code server} and {@code peer} there is a
   * {@code .crt}, a {@code .key}, both together as {@code .pem}, and whom it trusts as {@code
   * -ca.crt} and {@code -ca.jks}.
   */
  public static final String FILES = "/etc/elected-tls";

  public boolean takesTls() {
    return level > 0;
  }

  public boolean takesPlainClients() {
    return (level < TlsPhase.TOP_LEVEL && !clientsFirst) || plaintextAllowed;
  }
}
