package dev.elected.agent;

import static java.lang.System.Logger.Level.INFO;

import dev.elected.api.Conditions;
import dev.elected.api.group.GroupHook;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.HookCall;
import dev.elected.candidacy.SwitchoverRequest;
import dev.elected.election.Campaign;
import dev.elected.election.ElectionHistory;
import dev.elected.election.ElectionHistory.Answer;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Leadership;
import dev.elected.election.TermEnd;
import dev.elected.election.policy.Departure;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One term as leader: promote, do the task, stop it, demote, and only then let go of the lease. It
 * never waits for the store, so a store that hangs cannot keep it from leaving.
 */
final class LeaderTerm {
  private static final System.Logger LOG = System.getLogger("elected");

  private final Agent agent;
  private final Campaign campaign;
  private final AgentCandidacy candidacy;
  private final StepDown stepDown;
  private final Leadership leadership;
  private CompletableFuture<?> rosterUpdate = CompletableFuture.completedFuture(0);
  private volatile boolean acting;
  private volatile @Nullable Departure asked;
  private @Nullable UnaryOperator<LeaderRecord> lastWords;

  LeaderTerm(Agent agent, AgentCandidacy candidacy, StepDown stepDown, Leadership leadership) {
    this.stepDown = stepDown;
    this.agent = agent;
    this.campaign = agent.campaign();
    this.candidacy = candidacy;
    this.leadership = leadership;
  }

  Leadership leadership() {
    return leadership;
  }

  /** Whether the application may act as the leader now. */
  boolean acting() {
    return acting && asked == null && leadership.isValid();
  }

  void leave(Departure departure) {
    asked = departure;
    agent.signal().raise();
  }

  /** Returns when the term is over, with an exit status if the agent is to end. */
  OptionalInt serve() throws InterruptedException {
    Optional<GroupPod> pod = candidacy.candidates(agent.record()).pod(agent.self());
    int id = agent.record().idOf(agent.self());
    OptionalInt exit = OptionalInt.empty();
    if (stays() && pod.isPresent()) {
      var target = new HookCall.HookTarget(agent.group().name(), pod.get(), id, leadership.term());
      if (promote(target)) {
        exit = act(target);
      }
      stepDown.end(leadership.term(), agent.record(), () -> candidacy.candidates(agent.record()));
    }
    if (lastWords == null && stepDown.failure().isEmpty()) {
      campaign.lapse();
    } else {
      // The release and a failed demotion are one write, so that nobody bids in between.
      UnaryOperator<LeaderRecord> words =
          lastWords == null ? depart(Departure.LEASE_EXPIRED) : lastWords;
      campaign.resign(now -> now.withHistory(stepDown.noteIn(words.apply(now).history())));
    }
    return exit;
  }

  private boolean promote(HookCall.HookTarget target) throws InterruptedException {
    if (agent.record().holder().prepared()) {
      return true;
    }
    GroupHook hook = agent.group().spec().promote();
    if (hook != null) {
      HookCall call = HookCall.promote(hook, target, Duration.ZERO, agent.signal()::raise);
      if (!stayUntil(() -> call.result().isPresent())) {
        call.cancel();
        call.await();
        return false;
      } else if (!call.await().passed()) {
        depart(new Departure(TermEnd.EndReason.PROMOTION_FAILED, call.await().detail()));
        return false;
      }
    }
    CompletableFuture<?> published = campaign.submit(leadership, AgentCandidacy::prepared);
    return stayUntil(published::isDone) && !published.isCompletedExceptionally();
  }

  private OptionalInt act(HookCall.HookTarget target) throws InterruptedException {
    acting = true;
    agent.signal().raise();
    LeaderTask.Run run = agent.task().begin(agent, leadership, target);
    OptionalInt exit;
    try (var probes = new CommandProbes(agent.task().probes(), target, agent.signal()::raise)) {
      stayUntil(() -> run.over() || probes.failure().isPresent());
      if (lastWords == null && !run.over()) {
        probes
            .failure()
            .ifPresent(cause -> depart(new Departure(TermEnd.EndReason.UNHEALTHY, cause)));
      }
    } finally {
      acting = false;
      agent.signal().raise();
      exit = run.end();
    }
    if (exit.isPresent() && lastWords == null) {
      depart(
          new Departure(
              TermEnd.EndReason.COMMAND_EXITED,
              "saw its command end with status " + exit.getAsInt()));
    }
    return exit;
  }

  /** Keeps the term going. Returns false if it must be left before the condition holds. */
  private boolean stayUntil(BooleanSupplier condition) throws InterruptedException {
    while (true) {
      long mark = agent.signal().mark();
      if (!stays()) {
        return false;
      } else if (condition.getAsBoolean()) {
        return true;
      }
      agent
          .signal()
          .await(mark, Duration.ofMillis(Math.min(leadership.remaining().toMillis() + 1, 1000)));
    }
  }

  private boolean stays() {
    LeaderRecord record = agent.record();
    Candidates candidates = candidacy.candidates(record);
    Optional<Departure> departure =
        Optional.ofNullable(asked)
            .or(agent::stopping)
            .or(() -> candidates.policy(record).departure(agent.self()));
    if (departure.isPresent()) {
      depart(departure.get());
    } else if (leadership.isValid()) {
      answerRequests(candidates, record);
    }
    return lastWords == null && leadership.isValid();
  }

  private void answerRequests(Candidates candidates, LeaderRecord record) {
    ElectionHistory answered = SwitchoverRequest.answer(candidates, record).history();
    Optional<Answer> switchover =
        answered.answers().stream()
            .filter(one -> !record.history().answers().contains(one))
            .findFirst();
    if (switchover.filter(Answer::accepted).isPresent()) {
      UnaryOperator<LeaderRecord> left = depart(Departure.SWITCHOVER);
      UnaryOperator<ElectionHistory> naming =
          history -> history.withSuccessor(answered.successor()).with(switchover.get());
      lastWords = now -> now.withHistory(naming.apply(left.apply(now).history()));
      return;
    }
    Optional<Answer> reset =
        candidates
            .group()
            .pending(Group.RESET_ROSTER, record.history())
            .map(
                request ->
                    new Answer(request.name(), request.token(), false, "The roster has a leader."));
    Optional<Answer> refusal = switchover.or(() -> reset);
    UnaryOperator<LeaderRecord> refuse =
        now -> now.withHistory(refusal.map(now.history()::with).orElse(now.history()));
    if (rosterUpdate.isDone()
        && (refusal.isPresent() || !candidacy.withRoster(record).equals(record))) {
      rosterUpdate = campaign.submit(leadership, now -> candidacy.withRoster(refuse.apply(now)));
    }
  }

  private UnaryOperator<LeaderRecord> depart(Departure departure) {
    LOG.log(
        INFO, Conditions.oneLine("Leaving term " + leadership.term() + ": " + departure.detail()));
    lastWords =
        now ->
            now.withHistory(candidacy.candidates(now).policy(now).ended(agent.self(), departure));
    return lastWords;
  }
}
