package dev.elected.agent;

import dev.elected.api.ActionRequest;
import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Demotions;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Prober;
import dev.elected.candidacy.Probes;
import dev.elected.candidacy.SwitchoverRequest;
import dev.elected.election.Candidacy;
import dev.elected.election.Demotion;
import dev.elected.election.ElectionHistory;
import dev.elected.election.ElectionHistory.Answer;
import dev.elected.election.ElectionHistory.PastDeparture;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Lease;
import dev.elected.election.TermEnd;
import dev.elected.election.policy.Candidate;
import dev.elected.election.policy.Policy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How an agent follows the group's policy with nobody to choose for it: each works out the same
 * ranking, and lets those ahead of it bid first.
 */
final class AgentCandidacy implements Candidacy, AutoCloseable {
  private static final Duration PER_RANK = Duration.ofMillis(150);
  private static final Duration FOR_A_CHOSEN_ONE = Duration.ofSeconds(3);

  private final GroupView view;
  private final PeerClient peers;
  private final Prober prober;
  private final DepartedPods departed;
  private final StepDown stepDown;
  private volatile boolean leading;

  AgentCandidacy(GroupView view, PeerClient peers, StepDown stepDown, Runnable changed) {
    this.stepDown = stepDown;
    this.view = view;
    this.peers = peers;
    this.prober = new Prober(this::probe, changed, () -> false);
    this.departed = new DepartedPods(view, changed);
  }

  /** From a win until the command has stopped and the demote hook has run, it bids for nothing. */
  void leading(boolean inOffice) {
    this.leading = inOffice;
  }

  Candidates candidates(LeaderRecord record) {
    Group group = view.group();
    List<GroupPod> pods = view.pods();
    // Peers are asked only when it matters: for their load, or before the lease is given up to one.
    boolean askAll =
        group.spec().load() != null
            || (leading && SwitchoverRequest.pending(group, record).isPresent())
            || (leading
                && ails(new Candidates(group, pods, Map.of(), System.currentTimeMillis()), record));
    List<GroupPod> examined =
        pods.stream()
            .filter(GroupPod::addressable)
            .filter(
                pod ->
                    isSelf(pod)
                        ? Probes.wanted(group.spec())
                        : askAll || (leading && pod.name().equals(group.rules().pinned())))
            .toList();
    prober.probe(examined, view.self(), group.lease().length());
    return new Candidates(
        group, pods, prober.probeResults().of(examined), System.currentTimeMillis());
  }

  private boolean ails(Candidates candidates, LeaderRecord record) {
    return candidates
        .pod(view.self())
        .filter(own -> !candidates.readiness(own, record.holder()).complaint().isEmpty())
        .isPresent();
  }

  private CallResult probe(GroupPod pod, Duration timeout) {
    if (!isSelf(pod)) {
      return peers.askFitness(pod, timeout);
    }
    CallResult own = Probes.run(view.group().spec(), pod, timeout);
    return own.answered() ? own : CallResult.failed(own.detail()); // No network is to blame.
  }

  private boolean isSelf(GroupPod pod) {
    return pod.identity().equals(view.self());
  }

  LeaderRecord withRoster(LeaderRecord record) {
    return record.withRoster(departed.update(record.roster(), view.pods()));
  }

  @Override
  public Lease lease() {
    return view.group().lease();
  }

  @Override
  public long termFloor() {
    return view.group().termFloor(view.pods());
  }

  @Override
  public boolean rosterReset(LeaderRecord record) {
    return view.group().pending(Group.RESET_ROSTER, record.history()).isPresent();
  }

  @Override
  public Optional<Duration> bidDelay(LeaderRecord record) {
    Candidates candidates = candidates(record);
    if (leading || view.groupDeleted() || candidates.awaitsProbes()) {
      return Optional.empty();
    }
    String self = view.self();
    LeaderRecord planned = SwitchoverRequest.answer(candidates, withRoster(record));
    boolean owesDemotion =
        stepDown.untold(record).isPresent()
            || (stepDown.failure().isPresent() && !planned.history().successor().equals(self));
    if (owesDemotion || Demotions.blocking(candidates, planned.history()).isPresent()) {
      return Optional.empty();
    }
    Policy policy = candidates.policy(planned);
    // Kubernetes may take a minute to learn that the last holder is no candidate.
    String last =
        record.holder().vacant()
            ? record.history().departures().stream()
                .findFirst()
                .map(PastDeparture::identity)
                .orElse("")
            : record.holder().identity();
    List<Candidate> ranking =
        policy.ranking().stream()
            .filter(one -> one.identity().equals(self) || !one.identity().equals(last))
            .toList();
    int rank = ranking.stream().map(Candidate::identity).toList().indexOf(self);
    if (rank == 0 && record.holder().vacant() && last.equals(self) && hasFailed(planned)) {
      rank = ranking.size() - 1; // Its fault may show only while it leads.
    }
    if (rank <= 0) {
      return rank < 0 ? Optional.empty() : Optional.of(Duration.ZERO);
    }
    Candidate best = ranking.get(0);
    // Where it matters who wins, a busy machine must not decide it.
    boolean chosen =
        last.equals(self) || policy.named(best) || best.priority() > ranking.get(rank).priority();
    Duration wait = PER_RANK.multipliedBy(rank);
    return Optional.of(chosen && record.holder().vacant() ? wait.plus(FOR_A_CHOSEN_ONE) : wait);
  }

  private boolean hasFailed(LeaderRecord record) {
    return record
        .history()
        .departureOf(view.self())
        .filter(past -> past.cause() == ElectionHistory.Cause.UNFIT)
        .isPresent();
  }

  @Override
  public LeaderRecord claim(LeaderRecord last, LeaderRecord bid) {
    stepDown.bidding(bid.holder());
    Candidates candidates = candidates(last);
    LeaderRecord planned = SwitchoverRequest.answer(candidates, withRoster(last));
    ElectionHistory history = takenOver(candidates, planned).withSuccessor("");
    Optional<ActionRequest> reset = candidates.group().pending(Group.RESET_ROSTER, history);
    if (reset.isPresent()) {
      String done = "A new roster has been committed.";
      history = history.with(new Answer(Group.RESET_ROSTER, reset.get().token(), true, done));
    }
    LeaderRecord claimed = bid.withRoster(planned.roster()).withHistory(history);
    return candidates.group().spec().promote() == null ? prepared(claimed) : claimed;
  }

  /** A holder that left no word is demoted by its own agent, whenever that finds this record. */
  private ElectionHistory takenOver(Candidates candidates, LeaderRecord last) {
    ElectionHistory history = last.history();
    String holder = last.holder().identity();
    if (!last.holder().vacant()) {
      TermEnd end = candidates.vanished(holder).of(holder, last.term(), candidates.nowMillis());
      history = history.with(Demotion.of(holder, last.term())).withLastEnd(end);
    }
    // Under another's lease no agent could say that its hook has succeeded, so no failure is kept.
    return history
        .withDemotions(
            Demotions.owed(candidates, history).stream()
                .map(one -> one.key().withOverridden(one.overridden()))
                .toList())
        .withoutDemotionOf(view.self());
  }

  @Override
  public LeaderRecord amend(LeaderRecord record) {
    return stepDown.amend(record, () -> candidates(record));
  }

  /** Why this pod would not take the lease; else empty. */
  Optional<String> objection(LeaderRecord record) {
    Policy policy = candidates(record).policy(withRoster(record));
    return stepDown
        .failure()
        .map("fails its demote hook: "::concat)
        .or(() -> policy.candidate(view.self()).flatMap(policy::objection));
  }

  static LeaderRecord prepared(LeaderRecord record) {
    return record
        .withHolder(record.holder().preparedAt(System.currentTimeMillis()))
        .withHistory(record.history().ledBy(record.holder().identity()));
  }

  /** What this agent tells a peer that asks whether it would take the lease. */
  CallResult fitness(LeaderRecord record) {
    return candidates(record)
        .policy(withRoster(record))
        .candidate(view.self())
        .filter(own -> own.fitness() == Candidate.Fitness.FIT)
        .map(own -> new CallResult(CallResult.Outcome.PASSED, "", own.load()))
        .orElse(CallResult.failed("its agent finds it unfit"));
  }

  @Override
  public void close() {
    prober.close();
  }
}
