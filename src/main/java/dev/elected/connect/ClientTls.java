package dev.elected.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * What a client needs for TLS, in PEM.
 *
 * @param authorities those that may have signed the server's certificate
 * @param key an elliptic-curve key, in PKCS #8
 */
public record ClientTls(String authorities, String certificate, String key) {
  private static final char[] NO_PASSWORD = {};

  /** From the keys of a connection Secret; nothing if its cluster offers no TLS. */
  public static Optional<ClientTls> of(Map<String, String> secret) {
    return Optional.ofNullable(secret.get("ca.crt"))
        .map(
            ca ->
                new ClientTls(
                    ca, secret.getOrDefault("tls.crt", ""), secret.getOrDefault("tls.key", "")));
  }

  /** From a connection Secret that is mounted there. */
  public static Optional<ClientTls> in(Path directory) throws IOException {
    Map<String, String> secret = new HashMap<>();
    for (String name : List.of("ca.crt", "tls.crt", "tls.key")) {
      if (Files.exists(directory.resolve(name))) {
        secret.put(name, Files.readString(directory.resolve(name)));
      }
    }
    return of(secret);
  }

  public SSLContext context() {
    return context(keys().orElse(null), trust(authorities));
  }

  /** Without keys, the client shows no certificate. */
  public static SSLContext context(@Nullable KeyManagerFactory keys, TrustManagerFactory trust) {
    return readable(
        () -> {
          SSLContext context = SSLContext.getInstance("TLS");
          context.init(keys == null ? null : keys.getKeyManagers(), trust.getTrustManagers(), null);
          return context;
        });
  }

  private interface Reading<T> {
    T get() throws GeneralSecurityException, IOException;
  }

  private static <T> T readable(Reading<T> reading) {
    try {
      return reading.get();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException("the client's certificates cannot be read", e);
    }
  }

  /** Speaks TLS over the connected socket, to a server that must have that name. */
  public static SSLSocket over(Socket plain, SSLContext context, String serverName)
      throws IOException {
    var socket =
        (SSLSocket)
            context.getSocketFactory().createSocket(plain, serverName, plain.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    return socket;
  }

  /** Absent for a client with no certificate. */
  public Optional<KeyManagerFactory> keys() {
    return key.isEmpty() ? Optional.empty() : Optional.of(readable(this::readKeys));
  }

  private KeyManagerFactory readKeys() throws GeneralSecurityException, IOException {
    byte[] encoded = Base64.getMimeDecoder().decode(key.replaceAll("-----[A-Z ]+-----", ""));
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "client",
        KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(encoded)),
        NO_PASSWORD,
        parse(certificate));
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, NO_PASSWORD);
    return keys;
  }

  public static TrustManagerFactory trust(String authorities) {
    return readable(
        () -> {
          var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
          trust.init(trustStore(authorities));
          return trust;
        });
  }

  /**
   * A Java trust store with an empty password. ZooKeeper's PEM reader keeps one CA of each name.
   */
  public static byte[] javaTrustStore(String authorities) {
    return readable(
        () -> {
          var bytes = new ByteArrayOutputStream();
          trustStore(authorities).store(bytes, NO_PASSWORD);
          return bytes.toByteArray();
        });
  }

  private static KeyStore trustStore(String authorities)
      throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    for (Certificate authority : parse(authorities)) {
      store.setCertificateEntry("ca" + store.size(), authority);
    }
    return store;
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  private static Certificate[] parse(String pem) throws GeneralSecurityException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))
        .toArray(Certificate[]::new);
  }

  @Override
  public String toString() {
    return "ClientTls";
  }
}
