package dev.elected.group.leader;

import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Demotions;
import dev.elected.candidacy.Roster;
import dev.elected.candidacy.SwitchoverRequest;
import dev.elected.election.Demotion;
import dev.elected.election.ElectionHistory;
import dev.elected.election.Holder;
import dev.elected.election.LeaderRecord;
import dev.elected.election.TermEnd;
import dev.elected.election.policy.Candidate;
import dev.elected.election.policy.Departure;
import dev.elected.election.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The next record of a group in Operator mode, as a pure function. It is the same record while
 * nothing has changed, so a settled group costs no writes.
 *
 * @param promotions how the promote hook ended, by term
 * @param attempts of each demotion that has been tried, by its key
 */
public record LeaderSelection(
    Candidates candidates, Map<Long, CallResult> promotions, Map<Demotion, DemoteCall> attempts) {

  /** How the last call of a demote hook ended, and whether it is being made again. */
  record DemoteCall(CallResult last, boolean underWay) {}

  LeaderRecord after(LeaderRecord record) {
    var roster =
        Roster.assign(
            record.roster(), candidates.pods(), Roster.absent(record.roster(), candidates.pods()));
    LeaderRecord answered = SwitchoverRequest.answer(candidates, record.withRoster(roster));
    return prepare(elect(followDemotions(depose(answered))));
  }

  private LeaderRecord depose(LeaderRecord record) {
    String holder = record.holder().identity();
    Policy policy = candidates.policy(record);
    Optional<Departure> departure =
        promotion(record)
            .filter(result -> !result.passed())
            .map(result -> new Departure(TermEnd.EndReason.PROMOTION_FAILED, result.detail()))
            .or(() -> policy.departure(holder));
    if (record.holder().vacant() || departure.isEmpty()) {
      return record;
    }
    ElectionHistory history = policy.ended(holder, departure.get());
    return record
        .withHolder(Holder.VACANT)
        .withHistory(history.with(Demotion.of(holder, record.term())));
  }

  public LeaderRecord followDemotions(LeaderRecord record) {
    List<Demotion> owed = new ArrayList<>();
    for (Demotion one : Demotions.owed(candidates, record.history())) {
      DemoteCall attempt = attempts.get(one.key());
      if (attempt == null) {
        owed.add(one);
      } else if (!attempt.last().passed()) {
        owed.add(Demotions.after(one, attempt.last(), candidates));
      }
    }
    return record.withHistory(record.history().withDemotions(owed));
  }

  /** The old leader is told first, unless it cannot be reached. Then it is told when it can. */
  public Optional<Demotion> awaitedDemotion(LeaderRecord record) {
    return record.history().demotions().stream()
        .filter(one -> !attempts.containsKey(one.key()) && !candidates.silent(one.identity()))
        .findFirst()
        .or(() -> Demotions.blocking(candidates, record.history()));
  }

  private LeaderRecord elect(LeaderRecord record) {
    if (!record.holder().vacant()
        || awaitedDemotion(record).isPresent()
        || candidates.awaitsProbes()) {
      return record;
    }
    return candidates.settled(record, seen -> electBest(seen, record)).orElse(record);
  }

  /** A pod is not promoted while its demotion may still arrive. */
  private LeaderRecord electBest(Candidates seen, LeaderRecord record) {
    ElectionHistory history = record.history();
    return seen.policy(record).ranking().stream()
        .map(Candidate::identity)
        .filter(best -> history.demotionOf(best).filter(this::isUnreached).isEmpty())
        .findFirst()
        .filter(
            best ->
                history
                    .demotionOf(best)
                    .flatMap(this::attempt)
                    .filter(DemoteCall::underWay)
                    .isEmpty())
        .map(
            best ->
                record
                    .withTerm(record.term() + 1)
                    .withHolder(new Holder(best, "", 0, false, false, seen.nowMillis()))
                    .withHistory(history.withoutDemotionOf(best)))
        .orElse(record);
  }

  private boolean isUnreached(Demotion demotion) {
    return attempt(demotion).filter(attempt -> attempt.last().answered()).isEmpty();
  }

  private Optional<DemoteCall> attempt(Demotion demotion) {
    return Optional.ofNullable(attempts.get(demotion.key()));
  }

  private LeaderRecord prepare(LeaderRecord record) {
    Holder holder = record.holder();
    boolean ready =
        candidates.group().spec().promote() == null
            || promotion(record).filter(CallResult::passed).isPresent();
    return holder.vacant() || holder.prepared() || !ready
        ? record
        : record
            .withHolder(holder.preparedAt(candidates.nowMillis()))
            .withHistory(record.history().ledBy(holder.identity()));
  }

  private Optional<CallResult> promotion(LeaderRecord record) {
    return Optional.ofNullable(promotions.get(record.term()));
  }
}
