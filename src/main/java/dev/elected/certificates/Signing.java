package dev.elected.certificates;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes keys and certificates. */
public final class Signing {
  /** So that a node whose clock is behind takes a new certificate at once. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(10);

  private static final SecureRandom RANDOM = new SecureRandom();

  private Signing() {}

  /** A new CA. Its name is unlike any other's, since some clients tell CAs apart by name alone. */
  public static CertifiedKey authority(Instant now, Instant expiry) {
    KeyPair keys = newKeys();
    X500Name name =
        new X500NameBuilder().addRDN(BCStyle.CN, "elected " + UUID.randomUUID()).build();
    try {
      X509v3CertificateBuilder draft =
          draft(name, name, keys, now, expiry)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
      return sign(draft, keys.getPrivate(), keys, "");
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A server's certificate, and the CA that signed nothing else and whose key is gone. */
  public record Sole(String authority, CertifiedKey server) {}

  public static Sole sole(List<String> names, Instant now, Instant expiry) {
    CertifiedKey authority = authority(now, expiry);
    return new Sole(authority.chain(), leaf(authority, "server", names, now, expiry));
  }

  /**
   * A user's CA, from the keys of its Secret.
   *
   * @throws IllegalArgumentException naming the cause, unless it can sign now
   */
  public static CertifiedKey given(Map<String, String> secret, Instant now) {
    String own = secret.getOrDefault("tls.crt", "");
    X509CertificateHolder certificate = Pem.first(own);
    BasicConstraints constraints = BasicConstraints.fromExtensions(certificate.getExtensions());
    KeyUsage usage = KeyUsage.fromExtensions(certificate.getExtensions());
    if (constraints == null
        || !constraints.isCA()
        || (usage != null && !usage.hasUsages(KeyUsage.keyCertSign))) {
      throw new IllegalArgumentException("tls.crt is not a CA's certificate");
    }
    if (!certificate.getNotAfter().toInstant().isAfter(now)) {
      throw new IllegalArgumentException(
          "tls.crt expired at " + certificate.getNotAfter().toInstant());
    }
    String chain =
        Pem.certificates(own + "\n" + secret.getOrDefault("ca.crt", "")).stream()
            .distinct()
            .map(Pem::write)
            .collect(Collectors.joining());
    var authority = new CertifiedKey(chain, secret.getOrDefault("tls.key", ""));
    try {
      var converter = new JcaX509CertificateConverter();
      converter
          .getCertificate(Pem.first(leaf(authority, "trial", List.of(), now, now).chain()))
          .verify(converter.getCertificate(certificate).getPublicKey());
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("tls.key is not the key of tls.crt", e);
    }
    return authority;
  }

  /**
   * A certificate for a client or, with names, for a server that is a client too. It has no common
   * name, which etcd would take for a user's, and for which its JSON gateway would turn it away.
   */
  static CertifiedKey leaf(
      CertifiedKey authority, String unit, List<String> names, Instant now, Instant expiry) {
    return leaf(authority, subjectIn(unit).build(), names, now, expiry);
  }

  /** A certificate that logs its holder in as that user. */
  static CertifiedKey user(CertifiedKey authority, String name, Instant now, Instant expiry) {
    return leaf(authority, userSubject(name), List.of(), now, expiry);
  }

  static X500Name userSubject(String name) {
    return subjectIn("user").addRDN(BCStyle.CN, name).build();
  }

  private static X500NameBuilder subjectIn(String unit) {
    return new X500NameBuilder().addRDN(BCStyle.O, "elected").addRDN(BCStyle.OU, unit);
  }

  private static CertifiedKey leaf(
      CertifiedKey authority, X500Name subject, List<String> names, Instant now, Instant expiry) {
    X509CertificateHolder issuer = Pem.first(authority.chain());
    KeyPair keys = newKeys();
    KeyPurposeId[] purposes =
        names.isEmpty()
            ? new KeyPurposeId[] {KeyPurposeId.id_kp_clientAuth}
            : new KeyPurposeId[] {KeyPurposeId.id_kp_clientAuth, KeyPurposeId.id_kp_serverAuth};
    try {
      X509v3CertificateBuilder draft =
          draft(issuer.getSubject(), subject, keys, now, expiry)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
              .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
      SubjectKeyIdentifier issuerKey = SubjectKeyIdentifier.fromExtensions(issuer.getExtensions());
      if (issuerKey != null) {
        draft.addExtension(
            Extension.authorityKeyIdentifier,
            false,
            new AuthorityKeyIdentifier(issuerKey.getKeyIdentifier()));
      }
      if (!names.isEmpty()) {
        draft.addExtension(
            Extension.subjectAlternativeName,
            false,
            new GeneralNames(
                names.stream()
                    .map(name -> new GeneralName(GeneralName.dNSName, name))
                    .toArray(GeneralName[]::new)));
      }
      boolean intermediate = !issuer.getSubject().equals(issuer.getIssuer());
      return sign(draft, Pem.key(authority.key()), keys, intermediate ? authority.chain() : "");
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalArgumentException("tls.key cannot sign", e);
    }
  }

  private static X509v3CertificateBuilder draft(
      X500Name issuer, X500Name subject, KeyPair keys, Instant now, Instant expiry)
      throws IOException, GeneralSecurityException {
    return new JcaX509v3CertificateBuilder(
            issuer,
            new BigInteger(127, RANDOM),
            Date.from(now.minus(CLOCK_SKEW)),
            Date.from(expiry),
            subject,
            keys.getPublic())
        .addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
  }

  private static CertifiedKey sign(
      X509v3CertificateBuilder draft, PrivateKey signer, KeyPair keys, String rest)
      throws IOException, OperatorCreationException {
    String algorithm =
        switch (signer.getAlgorithm()) {
          case "RSA" -> "SHA256withRSA";
          case "EC", "ECDSA" -> "SHA256withECDSA";
          default -> "Ed25519";
        };
    return new CertifiedKey(
        Pem.write(draft.build(new JcaContentSignerBuilder(algorithm).build(signer))) + rest,
        Pem.write(new JcaPKCS8Generator(keys.getPrivate(), null)));
  }

  private static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has this curve", e);
    }
  }
}
