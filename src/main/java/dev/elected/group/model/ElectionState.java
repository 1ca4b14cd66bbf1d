package dev.elected.group.model;

import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.ElectionHistory.Answer;
import dev.elected.election.LeaderRecord;
import dev.elected.election.TermEnd;
import dev.elected.election.policy.Departure;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a group's election stands: all that is published comes from this.
 *
 * @param held whether the record's holder is still to be believed
 * @param refusals answers that no leader was there to record
 * @param objections what keeps each pod's agent from leading, by identity
 */
public record ElectionState(
    Candidates candidates,
    LeaderRecord record,
    boolean held,
    List<Answer> refusals,
    List<Problem> problems,
    Map<String, String> objections) {

  public Optional<GroupPod> leader() {
    return holder().filter(pod -> record.holder().prepared());
  }

  public Optional<GroupPod> promoting() {
    return holder().filter(pod -> !record.holder().prepared());
  }

  public long term() {
    return Math.max(record.term(), candidates.group().termFloor(candidates.pods()));
  }

  /** A holder that is gone has written no last words, and its successor has yet to. */
  public Optional<TermEnd> lastEnd() {
    String holder = record.holder().identity();
    if (record.holder().vacant() || held || !candidates.group().hasAgents()) {
      return Optional.ofNullable(record.history().lastEnd());
    }
    Departure departure = candidates.vanished(holder);
    return Optional.of(departure.of(holder, record.term(), candidates.nowMillis()));
  }

  private Optional<GroupPod> holder() {
    return candidates
        .pod(record.holder().identity())
        .filter(pod -> held && record.term() == term());
  }
}
