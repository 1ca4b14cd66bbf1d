package dev.elected.group;

import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Roster;
import dev.elected.candidacy.SwitchoverRequest;
import dev.elected.election.ElectionHistory;
import dev.elected.election.ElectionHistory.Cause;
import dev.elected.election.ElectionHistory.Demotion;
import dev.elected.election.Holder;
import dev.elected.election.LeaderRecord;
import dev.elected.election.policy.Departure;
import dev.elected.election.policy.Policy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The next record of a group in Operator mode, as a pure function. It is the same record while
 * nothing has changed, so a settled group costs no writes.
 *
 * @param promotions how the promote hook ended, by term
 * @param told the demotions that have been delivered
 * @param unreached the demotions that found nobody at the address, and are not under way again
 */
record LeaderSelection(
    Candidates candidates,
    Map<Long, CallResult> promotions,
    Set<Demotion> told,
    Set<Demotion> unreached) {

  LeaderRecord after(LeaderRecord record) {
    var roster =
        Roster.assign(
            record.roster(), candidates.pods(), Roster.absent(record.roster(), candidates.pods()));
    LeaderRecord answered = SwitchoverRequest.answer(candidates, record.withRoster(roster));
    return prepare(elect(forgetDemotions(depose(answered))));
  }

  private LeaderRecord depose(LeaderRecord record) {
    String holder = record.holder().identity();
    Policy policy = candidates.policy(record);
    Optional<Departure> departure =
        promotion(record)
            .filter(result -> !result.passed())
            .map(result -> new Departure(Cause.PROMOTION_FAILED, result.detail()))
            .or(() -> policy.departure(holder));
    if (record.holder().vacant() || departure.isEmpty()) {
      return record;
    }
    ElectionHistory history = policy.after(holder, departure.get());
    var owed =
        Stream.concat(history.demotions().stream(), Stream.of(new Demotion(holder, record.term())));
    return record.withHolder(Holder.VACANT).withHistory(history.withDemotions(owed.toList()));
  }

  private LeaderRecord forgetDemotions(LeaderRecord record) {
    List<Demotion> owed =
        record.history().demotions().stream()
            .filter(
                demotion -> candidates.group().spec().demote() != null && !told.contains(demotion))
            .filter(
                demotion ->
                    candidates
                        .pod(demotion.identity())
                        .filter(pod -> pod.addressable())
                        .isPresent())
            .toList();
    return record.withHistory(record.history().withDemotions(owed));
  }

  /** The old leader is told first, unless it cannot be reached. Then it is told when it can. */
  private LeaderRecord elect(LeaderRecord record) {
    List<Demotion> owed = record.history().demotions();
    boolean demoting =
        owed.stream()
            .anyMatch(one -> !unreached.contains(one) && !candidates.silent(one.identity()));
    if (!record.holder().vacant() || demoting || candidates.awaitsProbes()) {
      return record;
    }
    return candidates.settled(record, seen -> electBest(seen, record)).orElse(record);
  }

  private static LeaderRecord electBest(Candidates candidates, LeaderRecord record) {
    List<Demotion> owed = record.history().demotions();
    return candidates.policy(record).ranking().stream()
        .filter(best -> owed.stream().noneMatch(one -> one.identity().equals(best.identity())))
        .findFirst()
        .map(best -> new Holder(best.identity(), "", 0, false, false, candidates.nowMillis()))
        .map(holder -> record.withTerm(record.term() + 1).withHolder(holder))
        .orElse(record);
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
