package dev.elected.quorum.plan;

import dev.elected.quorum.Capabilities;
import dev.elected.quorum.DesiredState;
import dev.elected.quorum.Ids;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.member.Disk;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Membership.Peer;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.member.PodState.Life;
import dev.elected.quorum.member.Role;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds an observation in a line or two. By default all is well, in term 5, on revision "old". */
public final class Scenes {
  static final Capabilities RAFT =
      new Capabilities(Capabilities.Joining.ANNOUNCED, true, true, false);
  static final Capabilities ZAB =
      new Capabilities(Capabilities.Joining.UNANNOUNCED, false, false, true);
  private static final Optional<Duration> LONG = Optional.of(Duration.ofMinutes(5));

  private Scenes() {}

  /** One member, as it is being described. */
  public static final class Draft {
    private final MemberId id;
    private Role role;
    private Phase phase = Phase.VOTING;
    private long term = 5;
    private int follows;
    private long configVersion = 1;
    private boolean pending;
    private int forgets;
    private long position = 100_000;
    private String revision = "old";
    private Life life = Life.PRESENT;
    private Optional<PodState.Fault> fault = Optional.empty();
    private Optional<Duration> readyFor = LONG;
    private Optional<Duration> runningFor = LONG;
    private boolean claimDeleted;
    private boolean marked;
    private boolean logClaim;
    private MemberState.Type type = MemberState.Type.REGULAR;
    private String node = "";
    private String zone = "";
    private Optional<String> misfit = Optional.empty();
    private Duration downFor = Duration.ZERO;
    private Set<MaintenanceNeed> needs = Set.of();

    private Draft(int id, Role role) {
      this.id = new MemberId(id);
      this.role = role;
    }

    private Draft and(Runnable change) {
      change.run();
      return this;
    }

    Draft in(Phase next) {
      return and(() -> phase = next);
    }

    Draft as(MemberState.Type next) {
      return and(() -> type = next);
    }

    Draft toBeReplaced() {
      return and(() -> marked = true);
    }

    Draft onOldStorage() {
      return and(() -> misfit = Optional.of("its class is the old one"));
    }

    Draft onNode(String name) {
      return and(() -> node = name);
    }

    Draft inZone(String name) {
      return and(() -> zone = name);
    }

    Draft withLogClaim() {
      return and(() -> logClaim = true);
    }

    Draft unschedulable(String cause) {
      return notReady()
          .and(() -> fault = Optional.of(new PodState.Fault(PodState.FaultKind.NOT_RUN, cause)));
    }

    Draft inTerm(long next) {
      return and(() -> term = next);
    }

    Draft following(int leader) {
      return and(() -> follows = leader);
    }

    Draft atConfigVersion(long next) {
      return and(() -> configVersion = next);
    }

    Draft withChangePending() {
      return and(() -> pending = true);
    }

    Draft unawareOf(int peer) {
      return and(() -> forgets = peer);
    }

    Draft needing(MaintenanceNeed need) {
      return and(() -> needs = Set.of(need));
    }

    Draft farBehind() {
      return and(() -> position = 0);
    }

    Draft on(String next) {
      return and(() -> revision = next);
    }

    Draft being(Life next) {
      return and(() -> life = next);
    }

    Draft readyFor(Duration time) {
      return and(() -> readyFor = Optional.of(time));
    }

    public Draft startedAgo(Duration time) {
      return notReady().and(() -> runningFor = Optional.of(time));
    }

    Draft notReady() {
      return and(() -> readyFor = Optional.empty());
    }

    Draft withClaimDeleted() {
      return and(() -> claimDeleted = true);
    }

    Draft downFor(Duration time) {
      return and(() -> downFor = time);
    }

    public Draft failing(PodState.FaultKind type) {
      return notReady().and(() -> fault = Optional.of(new PodState.Fault(type, "it is broken.")));
    }

    private ObservedMember member(Map<MemberId, Peer> peers, int leader) {
      Map<MemberId, Peer> held = new TreeMap<>(peers);
      held.keySet().removeIf(peer -> peer.value() == forgets);
      var status =
          new MemberStatus(
              "e" + id,
              role,
              Optional.of(
                  "e" + (role == Role.LEADER ? id.value() : follows > 0 ? follows : leader)),
              OptionalLong.of(term),
              Optional.of(new Membership(held, Set.of(), OptionalLong.of(configVersion), pending)),
              OptionalLong.of(position),
              "3.5.16",
              needs);
      var pod =
          new PodState(
              "pod" + id,
              revision,
              life,
              fault.isPresent() ? Optional.empty() : runningFor,
              readyFor,
              fault,
              new PodState.Location(node, zone, Optional.empty(), Optional.empty(), false));
      return new ObservedMember(
          id,
          Optional.of(pod),
          new Disk(
              logClaim ? Set.of("claim" + id, "log" + id) : Set.of("claim" + id),
              claimDeleted,
              true,
              false,
              misfit),
          Optional.of(status).filter(unused -> role != Role.UNKNOWN),
          downFor,
          "");
    }

    private MemberState state() {
      return phase == Phase.RETIRED
          ? new MemberState(id, type, phase, false, "pod" + id, Set.of("claim" + id))
          : new MemberState(id, type, phase, marked, "", Set.of());
    }
  }

  public static Draft leader(int id) {
    return new Draft(id, Role.LEADER);
  }

  public static Draft follower(int id) {
    return new Draft(id, Role.FOLLOWER);
  }

  static Draft learner(int id) {
    return new Draft(id, Role.LEARNER).in(Phase.JOINED);
  }

  public static Draft silent(int id) {
    return new Draft(id, Role.UNKNOWN);
  }

  public static Observation cluster(Draft... drafts) {
    Map<MemberId, Peer> peers = new TreeMap<>();
    int leader = 0;
    for (Draft draft : drafts) {
      if (draft.phase != Phase.RETIRED) {
        peers.put(draft.id, new Peer("e" + draft.id, !draft.state().joins(), false));
      }
      leader = draft.role == Role.LEADER ? draft.id.value() : leader;
    }
    Map<MemberId, ObservedMember> members = new TreeMap<>();
    for (Draft draft : drafts) {
      members.put(draft.id, draft.member(peers, leader));
    }
    var ledger =
        Ledger.UNFOUNDED
            .withSequence(1)
            .withFounders(3)
            .withGoodRevision("old")
            .withMembers(Stream.of(drafts).map(Draft::state).toList());
    return new Observation(ledger, members, 0, Duration.ZERO);
  }

  public static DesiredState voters(int size) {
    return desired(size, "old");
  }

  static DesiredState desired(int size, String revision) {
    return new DesiredState(
        Ids.range(size),
        Ids.range(size).neighbourIn(Ids.range(MemberId.HIGHEST)),
        false,
        revision,
        false,
        Duration.ofSeconds(10),
        Optional.empty(),
        Optional.empty(),
        false,
        new DesiredState.TlsGoal(false, 0),
        Optional.empty(),
        DesiredState.Logins.OFF,
        /* cutOver= */ false);
  }

  static MemberId id(int value) {
    return new MemberId(value);
  }

  static Optional<Phase> phaseAfter(Step step, int id) {
    return step.ledger().orElseThrow().stateOf(id(id)).map(MemberState::phase);
  }

  /** The observation once the step's ledger is stored. */
  static Observation after(Step step, Observation seen) {
    return seen.with(step.ledger().orElseThrow());
  }
}
