package dev.elected.cluster;

import dev.elected.engine.Checksum;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.MemberId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * One comparison of the voters' data. A checksum stalls its member, so no more are taken than
 * needed.
 */
record Checksums(List<Voter> voters, int majority) {
  private static final Logger LOG = Logger.getLogger(Checksums.class);

  /**
   * A voter that serves.
   *
   * @param process differs whenever its server has restarted
   */
  record Voter(MemberId id, String process, String engineId, String release, MemberClient client) {}

  /**
   * What came of it.
   *
   * @param sound those that agree with each other
   * @param outliers those that differ from a majority
   */
  record Outcome(Integrity.State state, List<MemberId> sound, List<MemberId> outliers) {
    static final Outcome UNKNOWN = new Outcome(Integrity.State.UNKNOWN, List.of(), List.of());
  }

  /** Asks that many voters in order, and the rest only if those differ. */
  Outcome compare(int least) {
    Map<Long, List<MemberId>> byHash = new HashMap<>();
    Optional<Checksum> first = Optional.empty();
    int asked = 0;
    try {
      for (Voter voter : voters) {
        if (asked++ >= least && byHash.size() == 1) {
          break;
        }
        Checksum sum = voter.client().checksum(first);
        first = first.or(() -> Optional.of(sum));
        if (!sum.coversTheSameAs(first.get())) {
          return Outcome.UNKNOWN;
        }
        byHash.computeIfAbsent(sum.hash(), unused -> new ArrayList<>()).add(voter.id());
      }
    } catch (IOException | RuntimeException e) {
      LOG.debugf(e, "a member gave no checksum");
      return Outcome.UNKNOWN;
    }
    return judge(byHash.values());
  }

  private Outcome judge(Collection<List<MemberId>> groups) {
    List<MemberId> largest = Collections.max(groups, Comparator.comparingInt(List::size));
    if (groups.size() == 1) {
      return new Outcome(Integrity.State.SAME, largest, List.of());
    }
    // Releases differ in which deleted keys they hash.
    if (voters.stream().map(Voter::release).distinct().count() > 1) {
      return Outcome.UNKNOWN;
    }
    return largest.size() < majority
        ? new Outcome(Integrity.State.DISPUTED, List.of(), List.of())
        : new Outcome(
            Integrity.State.DAMAGED,
            largest.stream().sorted().toList(),
            voters.stream().map(Voter::id).filter(id -> !largest.contains(id)).sorted().toList());
  }
}
