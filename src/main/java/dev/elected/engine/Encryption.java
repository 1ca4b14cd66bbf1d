package dev.elected.engine;

import dev.elected.quorum.TlsPhase;

/**
 * What a server's ports take.
 *
 * @param level a {@link TlsPhase#level}
 * @param clientCertificates a client that uses TLS must show a certificate
 * @param plaintextAllowed even at the top level
 */
public record Encryption(int level, boolean clientCertificates, boolean plaintextAllowed) {
  public static final Encryption NONE = new Encryption(0, false, false);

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
    return level < TlsPhase.TOP_LEVEL || plaintextAllowed;
  }
}
