package dev.elected.group.lifecycle;

import dev.elected.candidacy.GroupPod;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Store;
import dev.elected.election.Stored;
import java.util.List;
import java.util.Optional;

/** Ends an election for agents that cannot see that their group is gone. */
record Tombstone(Store store) {

  /**
   * After this write no agent can begin or renew a term. Nothing if the record has changed
   * meanwhile.
   */
  Optional<Stored> place(Stored stored) {
    LeaderRecord record = stored.record();
    Optional<Stored> placed =
        record.holder().entombed()
            ? Optional.of(stored)
            : store.replace(
                stored,
                record.next().withHolder(record.holder().tombstone(System.currentTimeMillis())));
    placed.ifPresent(unused -> store.interruptRenewals());
    return placed;
  }

  /**
   * A holder that never stepped down would make a missing record again, so it is left a bare one.
   */
  void clear(List<GroupPod> pods) {
    Stored stored = store.read();
    LeaderRecord record = stored.record();
    if (record.holder().entombed() && holderRuns(record, pods)) {
      store.replace(
          stored,
          LeaderRecord.BLANK
              .withTerm(record.term())
              .withSequence(record.sequence() + 1)
              .withHolder(record.holder()));
    } else {
      store.delete();
    }
  }

  static boolean holderRuns(LeaderRecord record, List<GroupPod> pods) {
    return pods.stream()
        .anyMatch(pod -> pod.addressable() && pod.identity().equals(record.holder().identity()));
  }
}
