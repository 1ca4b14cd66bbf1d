package dev.elected.group.leader;

import dev.elected.api.Reason;
import dev.elected.api.group.ElectedGroupSpec;
import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.PodHealth;
import dev.elected.candidacy.ProbeResults;
import dev.elected.candidacy.Prober;
import dev.elected.candidacy.Probes;
import dev.elected.candidacy.SwitchoverRequest;
import dev.elected.election.ElectionHistory.Cause;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Leadership;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.Stored;
import dev.elected.election.policy.Candidate;
import dev.elected.group.model.ElectionState;
import dev.elected.group.model.Problem;
import dev.elected.group.model.RecordRebuild;
import dev.elected.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Operator mode: the operator probes, chooses, records and calls the hooks. */
public final class OperatorElection implements Election {
  private final Store store;
  private final Leadership operator;
  private final Runnable trigger;
  private final Prober prober;
  private final Hooks hooks;
  private volatile ElectedGroupSpec spec;
  private volatile LeaderRecord newest = LeaderRecord.BLANK;
  private volatile Object verdicts = List.of();
  private volatile boolean awaitingRound;
  private boolean started;
  private boolean recorded;
  private @Nullable Future<?> reminder;

  public OperatorElection(
      Group group, Store store, Leadership operator, Runnable trigger, BooleanSupplier crowded) {
    this.store = store;
    this.operator = operator;
    this.trigger = trigger;
    this.spec = group.spec();
    this.prober =
        new Prober((pod, timeout) -> Probes.run(spec, pod, timeout), this::probed, crowded);
    this.hooks = new Hooks(trigger);
  }

  @Override
  public Optional<ElectionState> advance(Group group, List<GroupPod> pods) {
    spec = group.spec();
    List<GroupPod> probed =
        pods.stream().filter(pod -> Probes.wanted(spec) && pod.addressable()).toList();
    prober.probe(probed, newest.holder().identity(), group.lease().length());
    awaitingRound = true; // Before the checkup is read, so that the end of no round is missed.
    ProbeResults probeResults = prober.probeResults();
    var candidates =
        new Candidates(group, pods, probeResults.of(probed), System.currentTimeMillis());
    if (!started && candidates.awaitsProbes()) {
      return Optional.empty();
    }
    if (!probeResults.complete() && aboutToChoose(candidates)) {
      prober.probeNow();
      return Optional.empty();
    }
    awaitingRound = false;
    started = true;
    List<Problem> problems = new ArrayList<>();
    recorded = false;
    try {
      record(candidates);
      recorded = true;
    } catch (StoreException e) {
      problems.add(Problem.of(e));
    }
    if (probeResults.blind()) {
      problems.add(
          Problem.degraded(
              Reason.PODS_UNREACHABLE,
              "Most of the group's nodes do not answer the operator's probes, so it deposes nobody"
                  + " for silence. Check the operator's own network, and any NetworkPolicy."));
    }
    LeaderRecord record = RecordRebuild.of(newest, group, pods);
    prober.probe(probed, record.holder().identity(), group.lease().length());
    boolean failed =
        candidates
            .policy(record)
            .departure(record.holder().identity())
            .filter(departure -> departure.cause() == Cause.UNFIT)
            .isPresent();
    remindIfWaiting(group, record);
    return Optional.of(
        new ElectionState(candidates, record, !failed, List.of(), problems, Map.of()));
  }

  /** Followers are seldom probed while all is well, so a choice starts with a fresh round. */
  private boolean aboutToChoose(Candidates candidates) {
    return candidates.policy(newest).departure(newest.holder().identity()).isPresent()
        || SwitchoverRequest.pending(candidates.group(), newest).isPresent();
  }

  @Override
  public boolean disputes(ElectedGroupStatus status) {
    PodHealth leader = prober.probeResults().health().get(newest.holder().identity());
    return leader != null && leader.fitness() != Candidate.Fitness.FIT;
  }

  private void probed() {
    Object now = prober.probeResults().verdicts(spec.maxLoad());
    if (awaitingRound || !now.equals(verdicts)) {
      verdicts = now;
      trigger.run();
    }
  }

  /** Only the operator writes, so a store that went back is put right at once, leader and all. */
  private void record(Candidates candidates) {
    for (int tries = 0; tries < 2; tries++) {
      Stored stored = store.read();
      if (!newest.newerThan(stored.record())) {
        newest = stored.record();
      }
      LeaderRecord next =
          hooks
              .selection(candidates)
              .after(RecordRebuild.of(newest, candidates.group(), candidates.pods()));
      if (!stored.missing() && next.equals(stored.record())) {
        return;
      }
      operator.check();
      if (store.replace(stored, next.next()).isPresent()) {
        newest = next.next();
        return;
      }
    }
    throw new StoreException("Something else keeps changing the record.");
  }

  /** Back-offs end with time alone, which no event announces. */
  private void remindIfWaiting(Group group, LeaderRecord record) {
    if (reminder != null) {
      reminder.cancel(false);
    }
    boolean backingOff =
        record.holder().vacant()
            && record.history().departures().stream()
                .anyMatch(past -> past.cause() == Cause.PROMOTION_FAILED);
    if (backingOff) {
      reminder = Threads.after(group.lease().length().dividedBy(2), trigger);
    }
  }

  /** A hook carries a term, so status shows that term first, and it is never given out again. */
  @Override
  public void published(ElectionState state) {
    if (recorded) {
      operator.check();
      hooks.follow(state.candidates(), state.record());
    }
  }

  @Override
  public void close() {
    prober.close();
    hooks.close();
  }
}
