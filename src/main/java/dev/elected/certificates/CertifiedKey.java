package dev.elected.certificates;

import java.time.Instant;

/**
 * A certificate, followed by any that it rests on, and its key; in PEM.
 *
 * @param key empty where it is not ours to keep
 */
public record CertifiedKey(String chain, String key) {
  CertifiedKey withoutKey() {
    return new CertifiedKey(chain, "");
  }

  /** The certificate alone. */
  String certificate() {
    return Pem.write(Pem.first(chain));
  }

  Instant expiry() {
    return Pem.first(chain).getNotAfter().toInstant();
  }

  @Override
  public String toString() {
    return "Pair";
  }
}
