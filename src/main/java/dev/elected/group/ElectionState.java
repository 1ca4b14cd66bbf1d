package dev.elected.group;

import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.ElectionHistory.Answer;
import dev.elected.election.LeaderRecord;
import java.util.List;
import java.util.Optional;

/**
 * Where a group's election stands: all that is published comes from this.
 *
 * @param held whether the record's holder is still to be believed
 * @param refusals answers that no leader was there to record
 */
record ElectionState(
    Candidates candidates,
    LeaderRecord record,
    boolean held,
    List<Answer> refusals,
    List<Problem> problems) {

  Optional<GroupPod> leader() {
    return holder().filter(pod -> record.holder().prepared());
  }

  Optional<GroupPod> promoting() {
    return holder().filter(pod -> !record.holder().prepared());
  }

  long term() {
    return Math.max(record.term(), candidates.group().termFloor(candidates.pods()));
  }

  private Optional<GroupPod> holder() {
    return candidates
        .pod(record.holder().identity())
        .filter(pod -> held && record.term() == term());
  }
}
