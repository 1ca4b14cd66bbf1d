package dev.elected.engine.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.connect.MetricsText;
import dev.elected.engine.MemberClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * One server's text commands. Each takes a connection, and with TLS a handshake, which costs the
 * server dearly.
 */
record FourLetterWords(InetSocketAddress server, Optional<SSLContext> tls, String serverName) {
  private static final int LONGEST_ANSWER = 1 << 18;

  String ask(String word) throws IOException {
    try (Socket socket =
        PinnedSession.connect(server, tls, serverName, MemberClient.OBSERVE_DEADLINE)) {
      socket.getOutputStream().write(word.getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(LONGEST_ANSWER), UTF_8);
    }
  }

  /** What follows the prefix on its line; empty if there is none. */
  static String field(String answer, String prefix) {
    return answer
        .lines()
        .filter(line -> line.startsWith(prefix))
        .findFirst()
        .map(line -> line.substring(prefix.length()))
        .orElse("");
  }

  /** From the answer to {@code srvr}. */
  static boolean isInQuorum(String state) {
    return field(state, "Mode: ").matches("leader|follower");
  }

  /**
   * A server counts as a learner from its first contact, and is dropped if its sync outlasts
   * initLimit.
   */
  Optional<String> copyInFlight(int followers) throws IOException {
    String metrics = ask("mntr");
    long connected =
        MetricsText.sum(metrics, "zk_learners") - MetricsText.sum(metrics, "zk_synced_observers");
    return connected > followers
        ? Optional.of(
            "after "
                + (MetricsText.sum(metrics, "zk_snap_count")
                    + MetricsText.sum(metrics, "zk_diff_count")))
        : Optional.empty();
  }

  long dataBytes() throws IOException {
    return MetricsText.sum(ask("mntr"), "zk_approximate_data_size");
  }
}
