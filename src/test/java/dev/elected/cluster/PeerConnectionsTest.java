package dev.elected.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PeerConnectionsTest {
  private final PeerConnections connections = new PeerConnections(Runnable::run);
  private final Map<String, PeerConnections.Reconnector> troubled = new HashMap<>();

  @Test
  void asksEveryMemberAtFirstAndWhenOneIsBackButNotWhenOneIsLost() {
    assertThat(askedAt(0, "a", "b", "c")).containsExactly("a", "b", "c");
    assertThat(askedAt(60, "a", "b", "c")).isEmpty();
    assertThat(askedAt(61, "a", "b")).isEmpty();
    assertThat(askedAt(62, "a", "b", "d")).containsExactly("a", "b", "d");
  }

  @Test
  void asksAgainAfterARestWhoeverFailedOrMissedAPeerThatAnswers() {
    troubled.put("a", members -> members <= 2);
    troubled.put(
        "b",
        members -> {
          throw new IOException("timed out");
        });
    askedAt(0, "a", "b", "c");
    troubled.clear();

    assertThat(askedAt(1, "a", "b", "c")).isEmpty();
    assertThat(askedAt(10, "a", "b", "c")).containsExactly("a", "b");
    assertThat(askedAt(60, "a", "b", "c")).isEmpty();
  }

  @Test
  void expectsNobodyToReachAPeerThatIsDown() {
    troubled.put("a", members -> members <= 2);
    askedAt(0, "a", "b");
    assertThat(askedAt(60, "a", "b")).isEmpty();
  }

  /** One pass in which members answer at those addresses. */
  private List<String> askedAt(int second, String... addresses) {
    List<String> asked = new ArrayList<>();
    Map<String, PeerConnections.Reconnector> answering = new HashMap<>();
    for (String address : addresses) {
      answering.put(
          address,
          members -> {
            asked.add(address);
            return troubled.getOrDefault(address, any -> true).reconnect(members);
          });
    }
    connections.refresh(answering, Instant.ofEpochSecond(second));
    return asked.stream().sorted().toList();
  }
}
