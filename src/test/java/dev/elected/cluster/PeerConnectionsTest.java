package dev.elected.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.cluster.PeerConnections.AnsweringMember;
import dev.elected.cluster.PeerConnections.Endpoint;
import dev.elected.cluster.PeerConnections.Reconnector;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.MemberId;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PeerConnectionsTest {
  private final PeerConnections connections = new PeerConnections(Runnable::run);
  private final Map<String, Reconnector> troubled = new HashMap<>();
  private final Map<String, Phase> phases = new HashMap<>();

  @Test
  void asksEveryMemberAtFirstAndWhenOneIsBackButNotWhenOneIsLost() {
    assertThat(askedAt(0, "a", "b", "c")).containsExactly("a", "b", "c");
    assertThat(askedAt(60, "a", "b", "c")).isEmpty();
    assertThat(askedAt(61, "a", "b")).isEmpty();
    assertThat(askedAt(62, "a", "b", "d")).containsExactly("a", "b", "d");
  }

  @Test
  void asksWhenAMemberIsBackAtTheAddressThatAnotherHad() {
    askedAt(0, "a", "b", "c", "d");
    askedAt(1, "a", "b");
    assertThat(askedAt(2, "a", "b", "d")).containsExactly("a", "b", "d");
  }

  @Test
  void asksAgainAfterARestWhoeverFailedOrMissedAPeerThatAnswers() {
    reaches("a", 2);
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
  void asksAgainWhoeverDoesNotListAJoinerYet() {
    phases.put("c", Phase.JOINING);
    reaches("a", 3);
    reaches("b", 2);
    reaches("c", 0);
    askedAt(0, "a", "b", "c");
    assertThat(askedAt(10, "a", "b", "c")).containsExactly("b");
  }

  @Test
  void expectsNobodyToReachAPeerThatIsDown() {
    reaches("a", 2);
    askedAt(0, "a", "b");
    assertThat(askedAt(60, "a", "b")).isEmpty();
  }

  @Test
  void expectsNothingOfOrAboutAMemberThatIsLeaving() {
    phases.put("c", Phase.LEAVING);
    reaches("a", 2);
    reaches("c", 1);
    askedAt(0, "a", "b", "c");
    assertThat(askedAt(60, "a", "b", "c")).isEmpty();
  }

  private void reaches(String address, int reached) {
    troubled.put(address, members -> reached >= members);
  }

  /** One pass, in which members 1, 2 and so on answer at those addresses. */
  private List<String> askedAt(int second, String... addresses) {
    List<String> asked = new ArrayList<>();
    Map<Endpoint, AnsweringMember> answering = new HashMap<>();
    for (String address : addresses) {
      Reconnector client =
          members -> {
            asked.add(address);
            return troubled.getOrDefault(address, any -> true).reconnect(members);
          };
      answering.put(
          new Endpoint(new MemberId(answering.size() + 1), address),
          new AnsweringMember(phases.getOrDefault(address, Phase.VOTING), client));
    }
    connections.refresh(answering, Instant.ofEpochSecond(second));
    return asked.stream().sorted().toList();
  }
}
