package dev.elected.cluster.observe;

import dev.elected.engine.Checksum;
import dev.elected.engine.MemberClient;
import dev.elected.kube.KubeErrors;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.member.MemberId;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One comparison of the voters' data. A checksum stalls its member, so no more are taken than
 * needed.
 */
record HashComparison(List<Voter> voters, int majority) {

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
   * @param error why they could not be compared
   */
  record Comparison(
      Integrity.State state,
      List<MemberId> sound,
      List<MemberId> outliers,
      Map<MemberId, Checksum> sums,
      String error) {
    static final Comparison UNKNOWN = unknown("");

    static Comparison unknown(String error) {
      return new Comparison(Integrity.State.UNKNOWN, List.of(), List.of(), Map.of(), error);
    }

    /** A hash that moves at one revision shows a compaction that is still under way. */
    boolean confirms(Comparison earlier) {
      return state == earlier.state
          && outliers.equals(earlier.outliers)
          && sums.entrySet().stream()
              .allMatch(
                  now -> {
                    Checksum before = earlier.sums.get(now.getKey());
                    return before == null
                        || !before.coversTheSameAs(now.getValue())
                        || before.equals(now.getValue());
                  });
    }
  }

  /** Asks that many voters in order, and the rest only if those differ. */
  Comparison compare(int least) {
    try {
      Optional<Comparison> apart = compareRevisions();
      return apart.isPresent() ? apart.get() : compareHashes(least);
    } catch (IOException | RuntimeException e) {
      return Comparison.unknown(KubeErrors.causeOf(e));
    }
  }

  /** One that has lost its last writes has the others' hash for all that it still holds. */
  private Optional<Comparison> compareRevisions() throws IOException {
    Map<MemberId, MemberClient.Head> heads = heads();
    Collection<List<MemberId>> groups = groups(heads, MemberClient.Head::revision);
    boolean apart =
        groups.size() > 1
            && groups(heads, MemberClient.Head::applied).size() == 1
            && heads.equals(heads());
    return apart ? Optional.of(judge(groups, Map.of())) : Optional.empty();
  }

  private Map<MemberId, MemberClient.Head> heads() throws IOException {
    Map<MemberId, MemberClient.Head> heads = new TreeMap<>();
    for (Voter voter : voters) {
      heads.put(voter.id(), voter.client().head());
    }
    return heads;
  }

  private Comparison compareHashes(int least) throws IOException {
    Map<MemberId, Checksum> sums = new LinkedHashMap<>();
    for (Voter voter : voters) {
      if (sums.size() >= least && groups(sums, Checksum::hash).size() == 1) {
        break;
      }
      Optional<Checksum> first = sums.values().stream().findFirst();
      Checksum sum = voter.client().checksum(first);
      if (!sum.coversTheSameAs(first.orElse(sum))) {
        return Comparison.unknown(
            "member " + voter.id() + " is at another revision or compaction than the rest");
      }
      sums.put(voter.id(), sum);
    }
    return judge(groups(sums, Checksum::hash), sums);
  }

  private static <T> Collection<List<MemberId>> groups(
      Map<MemberId, T> answers, Function<T, Long> by) {
    return answers.entrySet().stream()
        .collect(
            Collectors.groupingBy(
                answer -> by.apply(answer.getValue()),
                Collectors.mapping(Map.Entry::getKey, Collectors.toList())))
        .values();
  }

  private Comparison judge(Collection<List<MemberId>> groups, Map<MemberId, Checksum> sums) {
    List<MemberId> largest = Collections.max(groups, Comparator.comparingInt(List::size));
    if (groups.size() == 1) {
      return new Comparison(Integrity.State.SAME, largest, List.of(), sums, "");
    }
    // Releases differ in which deleted keys they hash.
    if (voters.stream().map(Voter::release).distinct().count() > 1) {
      return Comparison.unknown("the members run different releases");
    }
    return largest.size() < majority
        ? new Comparison(Integrity.State.DISPUTED, List.of(), List.of(), sums, "")
        : new Comparison(
            Integrity.State.DAMAGED,
            largest.stream().sorted().toList(),
            voters.stream().map(Voter::id).filter(id -> !largest.contains(id)).sorted().toList(),
            sums,
            "");
  }
}
