package dev.elected.quorum.simulation;

import dev.elected.cluster.observe.MemberSource;
import dev.elected.engine.Checksum;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.Action;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** The operator's clients of the model's servers. */
final class SimulatedMembers implements MemberSource {
  private final World world;
  private final FaultyLink link;
  private Map<MemberId, Target> targets = Map.of();

  /** Changes that were asked of a server, whatever came of them. */
  int calls;

  SimulatedMembers(World world, FaultyLink link) {
    this.world = world;
    this.link = link;
  }

  @Override
  public void follow(Map<MemberId, Target> next) {
    targets = new TreeMap<>(next);
  }

  @Override
  public Map<MemberId, MemberStatus> statuses(Predicate<Map<MemberId, MemberStatus>> urgent) {
    Map<MemberId, MemberStatus> statuses = new TreeMap<>();
    targets.forEach(
        (id, target) -> {
          link.read();
          world
              .kube
              .answering(id, target.address())
              .ifPresent(server -> statuses.put(id, status(server)));
        });
    return statuses;
  }

  private MemberStatus status(Server server) {
    return new Reports(world.engine).status(server, PeerRoute.PLAIN);
  }

  /** What the watch between passes would see, with no time passing. */
  @Override
  public Map<MemberId, MemberStatus> latest() {
    Map<MemberId, MemberStatus> statuses = new TreeMap<>();
    targets.forEach(
        (id, target) ->
            world
                .kube
                .answering(id, target.address())
                .ifPresent(server -> statuses.put(id, status(server).withoutPosition())));
    return statuses;
  }

  @Override
  public String error(MemberId id) {
    boolean answers =
        targets.containsKey(id) && world.kube.answering(id, targets.get(id).address()).isPresent();
    return answers ? "" : "Connect timed out";
  }

  @Override
  public MemberClient client(MemberId id) {
    return new Client(id, targets.get(id).address());
  }

  @Override
  public void close() {}

  private final class Client implements MemberClient {
    private final MemberId self;
    private final String address;

    Client(MemberId self, String address) {
      this.self = self;
      this.address = address;
    }

    private Server server() throws IOException {
      return world.kube.answering(self, address).orElseThrow(() -> new IOException("no answer"));
    }

    @Override
    public MemberStatus observe() throws IOException {
      return status(server());
    }

    @Override
    public Optional<String> accessRefusal() throws IOException {
      return server().mute ? Optional.of("NOAUTH") : Optional.empty();
    }

    /** A simulated connection never outlives its peer. */
    @Override
    public boolean reconnect(int members) {
      return true;
    }

    /** Kudu shows nothing of its copies. */
    @Override
    public Optional<String> copyInFlight(int followers) {
      return world.kube.pods.values().stream()
          .filter(
              pod ->
                  world.engine.model != Model.KUDU
                      && pod.server != null
                      && pod.server.copyingFor > 0)
          .map(pod -> pod.uid + "/" + pod.starts)
          .findFirst();
    }

    @Override
    public Head head() {
      return new Head(1, 1);
    }

    @Override
    public Checksum checksum(Optional<Checksum> like) throws IOException {
      return new Checksum(1, 0, server().data.hash);
    }

    @Override
    public void add(MemberId member, Membership planned) throws IOException {
      change(planned, quorum -> new Action.Add(member, quorum));
    }

    @Override
    public void promote(MemberId member, Membership planned) throws IOException {
      change(planned, quorum -> new Action.Promote(member, quorum));
    }

    @Override
    public void remove(MemberId member, Membership planned) throws IOException {
      change(planned, quorum -> new Action.Remove(member, quorum));
    }

    @Override
    public void restate(Membership planned) throws IOException {
      change(planned, quorum -> new Action.Restate(self, quorum));
    }

    @Override
    public void handOver(MemberId successor, Membership planned) throws IOException {
      change(planned, quorum -> new Action.HandOver(successor, quorum));
    }

    /** A follower passes it on to its leader. */
    private void change(Membership planned, Function<Quorum, Action> of) throws IOException {
      calls++;
      Server server = server();
      Server leader = server.leader == null ? server : server.leader;
      var quorum = new Quorum(leader.id, status(leader), leader.data.term, planned);
      Action action = of.apply(quorum);
      if (link.undisturbed) {
        new Rules(world.kube, world.engine).checkAction(action);
      }
      if (server.mute) {
        throw new IOException("NOAUTH");
      }
      if (server.declines && (action instanceof Action.Add || action instanceof Action.Remove)) {
        throw new Declined("unhealthy cluster");
      }
      if (action instanceof Action.HandOver
          && world.engine.running.stream()
              .anyMatch(other -> other.id.equals(action.member()) && other.refusesLeadership)) {
        throw new IOException("the hand-over timed out");
      }
      if (!link.send(() -> world.engine.receive(action, quorum, PeerRoute.PLAIN))) {
        throw new IOException("the connection was lost");
      }
    }

    @Override
    public void maintain(MaintenanceNeed need) throws IOException {
      if (link.undisturbed) {
        new Rules(world.kube, world.engine).checkAction(new Action.Defragment(self));
      }
      server().defragment();
    }

    @Override
    public void close() {}
  }
}
