package dev.elected.agent;

import static java.lang.System.Logger.Level.INFO;

import dev.elected.agent.http.RequestError;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.Campaign;
import dev.elected.election.Demotion;
import dev.elected.election.ElectionHistory;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Leadership;
import dev.elected.election.LostLeadershipException;
import dev.elected.election.RosterEntry;
import dev.elected.election.TermEnd;
import dev.elected.election.policy.Departure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One pod's agent: it campaigns, serves each term that it wins, and acts for its callers. */
public final class Agent {
  private static final System.Logger LOG = System.getLogger("elected");

  private final GroupView view;
  private final LeaderTask task;
  private final Signal signal = new Signal();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final PeerClient peers;
  private final StepDown stepDown;
  private final AgentCandidacy candidacy;
  private volatile @Nullable Campaign campaign;
  private volatile @Nullable LeaderTerm leaderTerm;
  private volatile boolean stopping;

  public Agent(GroupView view, LeaderTask task) {
    this.view = view;
    this.task = task;
    this.peers = new PeerClient(view);
    this.stepDown = new StepDown(view, this::reconsider);
    this.candidacy = new AgentCandidacy(view, peers, stepDown, this::reconsider);
  }

  /** Runs until it is stopped or its command ends, and returns the exit status. */
  public int run(InetSocketAddress local, InetSocketAddress forPeers)
      throws IOException, InterruptedException {
    // The ports come first: a second agent of this pod must fail before it can bid.
    try (var api = new LocalApi(this, local);
        var peerApi = new PeerApi(this, candidacy, forPeers);
        var started = Campaign.start(view.store(), self(), candidacy)) {
      campaign = started;
      started.onChange(signal::raise);
      view.onChange(this::reconsider);
      reconsider();
      api.start();
      peerApi.start();
      LOG.log(
          INFO, "Campaigning in the group " + group().name() + " as " + RosterEntry.nameIn(self()));
      prepareEncoder();
      try (var unused = Failsafe.keep(started, view, peers)) {
        return serveTerms(started);
      }
    } finally {
      candidacy.close();
      ended.complete(true);
    }
  }

  /** Each part of a record is slow to encode the first time, and a failover must not wait. */
  private static void prepareEncoder() {
    var departure = new ElectionHistory.PastDeparture("", ElectionHistory.Cause.UNFIT, "", 1, 0);
    ElectionHistory history =
        ElectionHistory.NONE
            .withDepartures(List.of(departure))
            .with(Demotion.of("", 0))
            .withLastEnd(Departure.DELETED.of("", 0, 0));
    List<RosterEntry> roster = List.of(new RosterEntry(1, "", "", false));
    var unused = LeaderRecord.BLANK.withRoster(roster).withHistory(history).encode();
  }

  private int serveTerms(Campaign started) throws InterruptedException, IOException {
    while (!stopping) {
      long mark = signal.mark();
      LeaderRecord record = record(); // First, so that it is not that of a term just won.
      Optional<Leadership> won = started.leadership();
      if (groupDeleted()) {
        throw new IOException("the ElectedGroup " + group().name() + " has been deleted");
      } else if (won.isEmpty()) {
        Duration pause = stepDown.catchUp(record, () -> candidacy.candidates(record));
        signal.await(mark, pause);
        continue;
      }
      stepDown.won(won.get().term());
      candidacy.leading(true);
      var entered = new LeaderTerm(this, candidacy, stepDown, won.get());
      leaderTerm = entered;
      OptionalInt exit = entered.serve();
      if (exit.isPresent()) {
        return exit.getAsInt();
      }
      candidacy.leading(stopping);
      reconsider();
    }
    return 0;
  }

  /** Returns once the task has stopped and the lease is released. */
  public void stop() {
    stopping = true;
    signal.raise();
    ended.join();
  }

  private void reconsider() {
    Optional.ofNullable(campaign).ifPresent(Campaign::reconsider);
    signal.raise();
  }

  /** The leadership of that term, if this pod holds it now. */
  Leadership leadership(long term) {
    return campaign()
        .leadership()
        .filter(held -> held.term() == term)
        .orElseThrow(() -> new LostLeadershipException(term));
  }

  public void resign(Leadership leadership) {
    Optional.ofNullable(leaderTerm)
        .filter(held -> held.leadership() == leadership && leadership.isValid())
        .orElseThrow(() -> new LostLeadershipException(leadership.term()))
        .leave(new Departure(TermEnd.EndReason.RESIGNED, "resigned"));
  }

  /** Kubernetes cannot check a term, so a write to the store checks it just before. */
  public void restart(Leadership leadership, long id) throws InterruptedException {
    GroupPod pod =
        campaign().update(leadership, record -> record).roster().stream()
            .filter(member -> member.id() == id)
            .findFirst()
            .flatMap(member -> pod(member.identity()))
            .orElseThrow(
                () -> new RequestError(RequestError.Code.NOT_FOUND, "no peer has the ID " + id));
    leadership.check();
    try {
      view.delete(pod);
    } catch (IOException e) {
      throw new RequestError(
          RequestError.Code.OUTCOME_UNKNOWN, "deleting " + pod.name() + ": " + e.getMessage());
    }
  }

  Optional<Leadership> acting() {
    return Optional.ofNullable(leaderTerm).filter(LeaderTerm::acting).map(LeaderTerm::leadership);
  }

  Optional<Departure> stopping() {
    if (groupDeleted()) {
      return Optional.of(Departure.GROUP_DELETED);
    }
    Departure departure =
        pod(self()).filter(pod -> pod.phase() == GroupPod.PodPhase.TERMINATING).isPresent()
            ? Departure.DELETED
            : new Departure(TermEnd.EndReason.AGENT_STOPPED, "was told to stop");
    return Optional.of(departure).filter(any -> stopping);
  }

  private boolean groupDeleted() {
    return view.groupDeleted() || record().holder().entombed();
  }

  Optional<GroupPod> pod(String identity) {
    return view.pods().stream().filter(pod -> pod.identity().equals(identity)).findFirst();
  }

  public Campaign campaign() {
    return Optional.ofNullable(campaign).orElseThrow();
  }

  public LeaderRecord record() {
    return campaign().record().orElse(LeaderRecord.BLANK);
  }

  /** Throws until the store has answered once. */
  LeaderRecord knownRecord() {
    return campaign()
        .record()
        .orElseThrow(() -> RequestError.unavailable("the store has not answered yet"));
  }

  public GroupView view() {
    return view;
  }

  Group group() {
    return view.group();
  }

  public String self() {
    return view.self();
  }

  LeaderTask task() {
    return task;
  }

  public Signal signal() {
    return signal;
  }
}
