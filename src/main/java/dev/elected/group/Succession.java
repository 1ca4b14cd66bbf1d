package dev.elected.group;

import dev.elected.candidacy.Field;
import dev.elected.candidacy.Finding;
import dev.elected.candidacy.Roster;
import dev.elected.candidacy.Switchover;
import dev.elected.election.History;
import dev.elected.election.History.Cause;
import dev.elected.election.History.Demotion;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Seat;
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
record Succession(
    Field field, Map<Long, Finding> promotions, Set<Demotion> told, Set<Demotion> unreached) {

  LeaderRecord after(LeaderRecord record) {
    var roster =
        Roster.assign(record.roster(), field.pods(), Roster.absent(record.roster(), field.pods()));
    LeaderRecord answered = Switchover.answer(field, record.withRoster(roster));
    return prepare(seat(forgetDemotions(unseat(answered))));
  }

  private LeaderRecord unseat(LeaderRecord record) {
    String holder = record.seat().holder();
    Policy policy = field.policy(record);
    Optional<Departure> departure =
        promotion(record)
            .filter(finding -> !finding.passed())
            .map(finding -> new Departure(Cause.PROMOTION_FAILED, finding.detail()))
            .or(() -> policy.departure(holder));
    if (record.seat().vacant() || departure.isEmpty()) {
      return record;
    }
    History history = policy.after(holder, departure.get());
    var owed =
        Stream.concat(history.demotions().stream(), Stream.of(new Demotion(holder, record.term())));
    return record.with(Seat.VACANT).with(history.withDemotions(owed.toList()));
  }

  private LeaderRecord forgetDemotions(LeaderRecord record) {
    List<Demotion> owed =
        record.history().demotions().stream()
            .filter(demotion -> field.group().spec().demote() != null && !told.contains(demotion))
            .filter(
                demotion ->
                    field.pod(demotion.identity()).filter(pod -> pod.addressable()).isPresent())
            .toList();
    return record.with(record.history().withDemotions(owed));
  }

  /** The old leader is told first, unless it cannot be reached. Then it is told when it can. */
  private LeaderRecord seat(LeaderRecord record) {
    List<Demotion> owed = record.history().demotions();
    boolean demoting =
        owed.stream().anyMatch(one -> !unreached.contains(one) && !field.silent(one.identity()));
    if (!record.seat().vacant() || demoting || field.awaitsProbes()) {
      return record;
    }
    return field.settled(record, seen -> seatBest(seen, record)).orElse(record);
  }

  private static LeaderRecord seatBest(Field field, LeaderRecord record) {
    List<Demotion> owed = record.history().demotions();
    return field.policy(record).ranking().stream()
        .filter(best -> owed.stream().noneMatch(one -> one.identity().equals(best.identity())))
        .findFirst()
        .map(best -> new Seat(best.identity(), "", 0, false, false, field.nowMillis()))
        .map(seat -> record.inTerm(record.term() + 1).with(seat))
        .orElse(record);
  }

  private LeaderRecord prepare(LeaderRecord record) {
    Seat seat = record.seat();
    boolean ready =
        field.group().spec().promote() == null
            || promotion(record).filter(Finding::passed).isPresent();
    return seat.vacant() || seat.prepared() || !ready
        ? record
        : record
            .with(seat.preparedAt(field.nowMillis()))
            .with(record.history().ledBy(seat.holder()));
  }

  private Optional<Finding> promotion(LeaderRecord record) {
    return Optional.ofNullable(promotions.get(record.term()));
  }
}
