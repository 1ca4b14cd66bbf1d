package dev.elected.certificates;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralNames;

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

  public List<String> dnsNames() {
    return Stream.ofNullable(
            GeneralNames.fromExtensions(
                Pem.first(chain).getExtensions(), Extension.subjectAlternativeName))
        .flatMap(names -> Stream.of(names.getNames()))
        .map(name -> name.getName().toString())
        .toList();
  }

  /** Under cert-manager's keys of a Secret. */
  public Map<String, String> entries() {
    return Map.of("tls.crt", chain, "tls.key", key, "tls-combined.pem", key + chain);
  }

  Instant expiry() {
    return Pem.first(chain).getNotAfter().toInstant();
  }

  @Override
  public String toString() {
    return "Pair";
  }
}
