package dev.elected.connect;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;

/**
 * What a handshake shows of a port.
 *
 * @param names the DNS names in a trusted certificate
 */
public record TlsProbe(Handshake outcome, List<String> names, boolean asksForCertificate) {
  private static final Integer DNS_NAME = 2;

  /** What the port speaks. */
  public enum Handshake {
    PLAINTEXT,
    /** TLS, with a certificate from another CA. */
    UNTRUSTED,
    TRUSTED
  }

  /** Throws if nothing answers there. It sends no data, so it checks no name. */
  public static TlsProbe of(InetSocketAddress server, Optional<ClientTls> tls, Duration deadline)
      throws IOException {
    SSLContext context = tls.map(ClientTls::context).orElseGet(TlsProbe::defaultContext);
    try (var socket = (SSLSocket) context.getSocketFactory().createSocket()) {
      socket.connect(server, (int) deadline.toMillis());
      socket.setSoTimeout((int) deadline.toMillis());
      try {
        socket.startHandshake();
      } catch (SocketTimeoutException e) {
        throw e;
      } catch (IOException e) {
        boolean refused = e.getCause() instanceof CertificateException;
        return new TlsProbe(refused ? Handshake.UNTRUSTED : Handshake.PLAINTEXT, List.of(), false);
      }
      SSLSession session = socket.getSession();
      return new TlsProbe(
          tls.isPresent() ? Handshake.TRUSTED : Handshake.UNTRUSTED,
          namesIn((X509Certificate) session.getPeerCertificates()[0]),
          session.getLocalCertificates() != null);
    }
  }

  private static SSLContext defaultContext() {
    try {
      return SSLContext.getDefault();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has TLS", e);
    }
  }

  private static List<String> namesIn(X509Certificate certificate) throws IOException {
    try {
      return Stream.ofNullable(certificate.getSubjectAlternativeNames())
          .flatMap(Collection::stream)
          .filter(name -> name.get(0).equals(DNS_NAME))
          .map(name -> name.get(1).toString())
          .toList();
    } catch (CertificateParsingException e) {
      throw new IOException("its certificate cannot be read", e);
    }
  }
}
