package dev.elected.agent;

import dev.elected.candidacy.Examiner;
import dev.elected.candidacy.Field;
import dev.elected.candidacy.Finding;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Probes;
import dev.elected.candidacy.Switchover;
import dev.elected.election.Candidacy;
import dev.elected.election.History;
import dev.elected.election.History.Answer;
import dev.elected.election.History.Setback;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Lease;
import dev.elected.election.policy.Candidate;
import dev.elected.election.policy.Policy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How an agent follows the group's policy with nobody to choose for it: each works out the same
 * ranking, and lets those ahead of it bid first.
 */
final class Conduct implements Candidacy, AutoCloseable {
  private static final Duration PER_RANK = Duration.ofMillis(150);
  private static final Duration FOR_A_CHOSEN_ONE = Duration.ofSeconds(3);

  private final Surroundings surroundings;
  private final PeerClient peers;
  private final Examiner examiner;
  private final Departed departed;
  private volatile boolean inOffice;

  Conduct(Surroundings surroundings, PeerClient peers, Runnable changed) {
    this.surroundings = surroundings;
    this.peers = peers;
    this.examiner = new Examiner(this::examine, changed, () -> false);
    this.departed = new Departed(surroundings, changed);
  }

  /** From a win until the command has stopped and the demote hook has run, it bids for nothing. */
  void inOffice(boolean inOffice) {
    this.inOffice = inOffice;
  }

  Field field(LeaderRecord record) {
    Group group = surroundings.group();
    List<GroupPod> pods = surroundings.pods();
    // Peers are asked only when it matters: for their load, or before the seat is given up to one.
    boolean askAll =
        group.spec().load() != null || (inOffice && Switchover.pending(group, record).isPresent());
    List<GroupPod> examined =
        pods.stream()
            .filter(GroupPod::addressable)
            .filter(
                pod ->
                    isSelf(pod)
                        ? Probes.wanted(group.spec())
                        : askAll || (inOffice && pod.name().equals(group.rules().pinned())))
            .toList();
    examiner.examine(examined, surroundings.self(), group.lease().length());
    return new Field(group, pods, examiner.checkup().of(examined), System.currentTimeMillis());
  }

  private Finding examine(GroupPod pod, Duration timeout) {
    if (!isSelf(pod)) {
      return peers.askFitness(pod, timeout);
    }
    Finding own = Probes.run(surroundings.group().spec(), pod, timeout);
    return own.answered() ? own : Finding.failed(own.detail()); // No network is to blame.
  }

  private boolean isSelf(GroupPod pod) {
    return pod.identity().equals(surroundings.self());
  }

  LeaderRecord withRoster(LeaderRecord record) {
    return record.withRoster(departed.update(record.roster(), surroundings.pods()));
  }

  @Override
  public Lease lease() {
    return surroundings.group().lease();
  }

  @Override
  public long termFloor() {
    return surroundings.group().termFloor(surroundings.pods());
  }

  @Override
  public boolean rosterReset(LeaderRecord record) {
    return surroundings.group().pending(Group.RESET_ROSTER, record.history()).isPresent();
  }

  @Override
  public Optional<Duration> deference(LeaderRecord record) {
    Field field = field(record);
    if (inOffice || surroundings.groupDeleted() || field.awaitsProbes()) {
      return Optional.empty();
    }
    String self = surroundings.self();
    Policy policy = field.policy(Switchover.answer(field, withRoster(record)));
    // Kubernetes may take a minute to learn that the last holder is no candidate.
    String last =
        record.seat().vacant()
            ? record.history().setbacks().stream().findFirst().map(Setback::identity).orElse("")
            : record.seat().holder();
    List<Candidate> ranking =
        policy.ranking().stream()
            .filter(one -> one.identity().equals(self) || !one.identity().equals(last))
            .toList();
    int rank = ranking.stream().map(Candidate::identity).toList().indexOf(self);
    if (rank <= 0) {
      return rank < 0 ? Optional.empty() : Optional.of(Duration.ZERO);
    }
    Candidate best = ranking.get(0);
    // Where it matters who wins, a busy machine must not decide it.
    boolean chosen =
        last.equals(self) || policy.named(best) || best.priority() > ranking.get(rank).priority();
    Duration wait = PER_RANK.multipliedBy(rank);
    return Optional.of(chosen && record.seat().vacant() ? wait.plus(FOR_A_CHOSEN_ONE) : wait);
  }

  @Override
  public LeaderRecord claim(LeaderRecord last, LeaderRecord bid) {
    Field field = field(last);
    LeaderRecord planned = Switchover.answer(field, withRoster(last));
    History history = planned.history().withSuccessor("");
    history =
        field
            .group()
            .pending(Group.RESET_ROSTER, history)
            .map(
                reset ->
                    new Answer(
                        reset.name(), reset.token(), true, "A new roster has been committed."))
            .map(history::with)
            .orElse(history);
    LeaderRecord claimed = bid.withRoster(planned.roster()).with(history);
    return field.group().spec().promote() == null ? prepared(claimed) : claimed;
  }

  static LeaderRecord prepared(LeaderRecord record) {
    return record
        .with(record.seat().preparedAt(System.currentTimeMillis()))
        .with(record.history().ledBy(record.seat().holder()));
  }

  /** What this agent tells a peer that asks whether it would take the seat. */
  Finding fitness(LeaderRecord record) {
    return field(record)
        .policy(withRoster(record))
        .candidate(surroundings.self())
        .filter(own -> own.fitness() == Candidate.Fitness.FIT)
        .map(own -> new Finding(Finding.Outcome.PASSED, "", own.load()))
        .orElse(Finding.failed("its agent finds it unfit"));
  }

  @Override
  public void close() {
    examiner.close();
  }
}
