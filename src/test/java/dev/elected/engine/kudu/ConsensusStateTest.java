package dev.elected.engine.kudu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import dev.elected.connect.Proto;
import dev.elected.engine.ClusterAddresses;
import dev.elected.quorum.Ids;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.Disk;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.Role;
import dev.elected.quorum.plan.Planner;
import dev.elected.quorum.plan.Scenes;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** States that real masters hold too briefly to be caught in, and what the gate makes of them. */
class ConsensusStateTest {
  private static final ClusterAddresses SITE = new ClusterAddresses("test", "kudu", "cluster");
  private static final Proto AGREED = state(5, config(9, "aaa", "bbb", "ccc"));

  @Test
  void letsAFourthMasterJoinThreeThatAgree() throws IOException {
    assertThat(planWhileThirdHolds(AGREED).reason()).isEqualTo(Reason.ADDING_MEMBER);
  }

  @Test
  void namesTheUuidsThatDiffer() throws IOException {
    Step step = planWhileThirdHolds(state(5, config(9, "aaa", "fff", "ccc")));
    assertThat(step.reason()).isEqualTo(Reason.PEER_SETS_DIFFER);
    assertThat(step.message()).contains("bbb", "fff").doesNotContain("aaa", "ccc");
  }

  @Test
  void givesEachOtherDisagreementItsReason() throws IOException {
    assertThat(planWhileThirdHolds(state(4, config(9, "aaa", "bbb", "ccc"))).reason())
        .isEqualTo(Reason.TERMS_DIFFER);
    assertThat(planWhileThirdHolds(state(5, config(7, "aaa", "bbb", "ccc"))).reason())
        .isEqualTo(Reason.CONFIG_VERSIONS_DIFFER);
    assertThat(planWhileThirdHolds(AGREED.with(4, config(11, "aaa", "bbb"))).reason())
        .isEqualTo(Reason.CHANGE_PENDING);
  }

  @Test
  void givesAJoinerNoRoleOnTheConfigurationThatItMadeUp() throws IOException {
    assertThat(ConsensusState.read(state(5, config(-1, "aaa", "bbb")), SITE).roleOf("bbb"))
        .isEqualTo(Role.UNKNOWN);
  }

  @Test
  void takesASecondMasterAtOneAddressForAStranger() throws IOException {
    Proto twice = config(9, "aaa").with(3, peer(1, "eee"));
    assertThat(ConsensusState.read(state(5, twice), SITE).membership().foreignPeers())
        .containsExactly("eee (kudu-1.test.svc:7051)");
  }

  private static Step planWhileThirdHolds(Proto third) throws IOException {
    Map<MemberId, ObservedMember> members = new HashMap<>();
    for (ObservedMember member :
        new ObservedMember[] {
          member(1, "aaa", AGREED), member(2, "bbb", AGREED), member(3, "ccc", third)
        }) {
      members.put(member.id(), member);
    }
    Ledger ledger =
        Ledger.UNFOUNDED
            .withFounders(1)
            .withGoodRevision("r")
            .withMembers(
                Ids.upTo(3).stream()
                    .map(id -> MemberState.of(id, MemberState.Phase.VOTING))
                    .toList());
    return new Planner(new Kudu().capabilities())
        .next(
            Scenes.voters(4).withRevision("r"), new Observation(ledger, members, 0, Duration.ZERO));
  }

  private static ObservedMember member(int id, String uuid, Proto held) throws IOException {
    ConsensusState state = ConsensusState.read(held, SITE);
    var status =
        new MemberStatus(
            uuid,
            state.roleOf(uuid),
            Optional.of(state.leader()),
            OptionalLong.of(state.term()),
            Optional.of(state.membership()),
            OptionalLong.empty(),
            "1.18.1",
            Set.of());
    return new ObservedMember(
        new MemberId(id), Optional.empty(), Disk.NONE, Optional.of(status), Duration.ZERO, "");
  }

  private static Proto state(long term, Proto committed) {
    return Proto.EMPTY.with(1, term).with(2, "aaa").with(3, committed);
  }

  private static Proto config(long index, String... uuids) {
    Proto config = Proto.EMPTY.with(1, index);
    for (int i = 0; i < uuids.length; i++) {
      config = config.with(3, peer(i + 1, uuids[i]));
    }
    return config;
  }

  private static Proto peer(int id, String uuid) {
    Proto address = Proto.EMPTY.with(1, SITE.host(new MemberId(id))).with(2, Kudu.RPC);
    return Proto.EMPTY.with(1, uuid).with(2, 1).with(3, address);
  }
}
