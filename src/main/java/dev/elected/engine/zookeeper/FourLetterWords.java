package dev.elected.engine.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.connect.ClientTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** ZooKeeper's text commands on its client port. */
public final class FourLetterWords {
  private static final int LONGEST_ANSWER = 1 << 18;

  private FourLetterWords() {}

  public static String ask(InetSocketAddress server, String word, Duration deadline)
      throws IOException {
    return ask(server, word, deadline, Optional.empty(), "");
  }

  /** With a context, over TLS to a server whose certificate has that name. */
  public static String ask(
      InetSocketAddress server,
      String word,
      Duration deadline,
      Optional<SSLContext> tls,
      String serverName)
      throws IOException {
    try (Socket plain = new Socket()) {
      plain.connect(server, (int) deadline.toMillis());
      plain.setSoTimeout((int) deadline.toMillis());
      plain.setTcpNoDelay(true);
      Socket socket = tls.isPresent() ? ClientTls.over(plain, tls.get(), serverName) : plain;
      socket.getOutputStream().write(word.getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(LONGEST_ANSWER), UTF_8);
    }
  }
}
