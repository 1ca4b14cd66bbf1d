package dev.elected.engine.kudu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.elected.quorum.Ids;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** One group of real masters, from its founding to its end. Apache builds them for one platform. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KuduMemberTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static LocalMasters masters;

  @BeforeAll
  static void unpack(@TempDir Path root) throws IOException {
    masters = new LocalMasters(root);
  }

  @AfterAll
  static void stop() {
    masters.close();
  }

  @Test
  @Order(1)
  void readsAFounder() throws IOException {
    masters.start(1, 1);
    MemberStatus founder = await(1, status -> status.role() == Role.LEADER);

    assertThat(founder.engineId()).matches("[0-9a-f]{32}");
    assertThat(founder.leader()).contains(founder.engineId());
    assertThat(founder.term()).hasValue(1);
    assertThat(founder.version()).isEqualTo("1.18.1");
    assertThat(founder.membership().orElseThrow().engineId(new MemberId(1)))
        .contains(founder.engineId());
  }

  @Test
  @Order(2)
  void readsJoinersThatAgreeWithTheLeader() throws IOException {
    for (int id = 2; id <= 3; id++) {
      int size = id;
      masters.start(id, size);
      await(1, status -> hasVoters(status, size));
      await(id, status -> hasVoters(status, size));
    }
    MemberStatus leader = await(1, status -> hasVoters(status, 3));
    MemberStatus follower = await(2, status -> hasVoters(status, 3));

    assertThat(follower.role()).isEqualTo(Role.FOLLOWER);
    assertThat(follower.leader()).contains(leader.engineId());
    assertThat(follower.term()).isEqualTo(leader.term());
    assertThat(follower.membership()).isEqualTo(leader.membership());
    assertThat(follower.position().orElseThrow())
        .isGreaterThanOrEqualTo(leader.membership().orElseThrow().version().orElseThrow());
  }

  @Test
  @Order(3)
  void reconnectsAndTellsWhetherAMemberIsMissingFromItsList() throws IOException {
    assertThat(masters.client(1).reconnect(3)).isTrue();
    assertThat(masters.client(1).reconnect(4)).isFalse();
  }

  @Test
  @Order(4)
  void handsOverToTheNamedMasterAndOnlyFromTheLeader() throws IOException {
    MemberStatus before = await(1, status -> hasVoters(status, 3));
    Membership planned = before.membership().orElseThrow();
    masters.client(1).handOver(new MemberId(2), planned);

    assertThat(await(2, status -> status.role() == Role.LEADER).term().orElseThrow())
        .isGreaterThan(before.term().orElseThrow());
    await(1, status -> status.role() == Role.FOLLOWER);
    assertThatIOException()
        .isThrownBy(() -> masters.client(1).handOver(new MemberId(3), planned))
        .withMessageContaining("not currently leader");
  }

  @Test
  @Order(5)
  void removesOnlyFromTheConfigurationThatWasPlannedOn() throws IOException {
    Membership planned = await(2, status -> hasVoters(status, 3)).membership().orElseThrow();
    // A new leader refuses changes until it has committed something, and shows that in no other
    // way.
    Awaitility.await("the removal")
        .atMost(PATIENCE)
        .pollInSameThread()
        .ignoreExceptionsMatching(e -> String.valueOf(e.getMessage()).contains("in its own term"))
        .untilAsserted(() -> masters.client(2).remove(new MemberId(3), planned));

    assertThatIOException()
        .isThrownBy(() -> masters.client(2).remove(new MemberId(1), planned))
        .withMessageContaining("cas_config_opid_index");
    assertThat(masters.client(2).observe().membership().orElseThrow().voters())
        .isEqualTo(Ids.upTo(2));
  }

  @Test
  @Order(6)
  void takesARemovedMasterForOneThatFollowsNobody() {
    assertThat(await(3, status -> status.role() == Role.UNKNOWN))
        .isEqualTo(MemberStatus.NOT_SERVING);
  }

  @Test
  @Order(7)
  void readsAChangeThatCannotCommitAsPending() throws IOException {
    masters.kill(3);
    masters.start(3, 3);
    Membership planned = await(2, status -> hasVoters(status, 3)).membership().orElseThrow();
    masters.kill(1);
    assertThatIOException().isThrownBy(() -> masters.client(1).observe());

    // The two that would remain include the dead one.
    assertThatIOException().isThrownBy(() -> masters.client(2).remove(new MemberId(3), planned));
    Membership held = masters.client(2).observe().membership().orElseThrow();
    assertThat(held.pending()).isTrue();
    assertThat(held.peers()).isEqualTo(planned.peers());
  }

  @Test
  @Order(8)
  void doesNotReconnectAMasterThatIsOpeningItsCatalog() throws IOException {
    masters.start(4, 5); // it waits for masters that do not run
    await(4, MemberStatus.NOT_SERVING::equals);

    assertThat(masters.client(4).reconnect(0)).isFalse();
  }

  private static boolean hasVoters(MemberStatus status, int size) {
    return status
        .membership()
        .filter(held -> !held.pending() && held.voters().equals(Ids.upTo(size)))
        .isPresent();
  }

  private static MemberStatus await(int id, Predicate<MemberStatus> test) {
    return Awaitility.await("master " + id)
        .atMost(PATIENCE)
        .pollInSameThread()
        .ignoreException(IOException.class)
        .until(masters.client(id)::observe, test);
  }
}
