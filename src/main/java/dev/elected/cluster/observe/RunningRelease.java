package dev.elected.cluster.observe;

import dev.elected.engine.MemberClient;
import dev.elected.engine.Release;
import dev.elected.quorum.Observation;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The oldest release among the voters, against which a new spec.version is judged.
 *
 * @param answers of those voters that serve
 */
record RunningRelease(
    int voters, Map<MemberId, Release> answers, Function<MemberId, MemberClient> clients) {

  static RunningRelease in(Observation seen, Function<MemberId, MemberClient> clients) {
    Map<MemberId, Release> answers = new TreeMap<>();
    for (ObservedMember voter : seen.voters()) {
      voter
          .status()
          .flatMap(status -> Release.parse(status.version()))
          .ifPresent(release -> answers.put(voter.id(), release));
    }
    return new RunningRelease(seen.voters().size(), answers, clients);
  }

  /**
   * A voter that is down may still hold the recorded release's data, unless the others say that the
   * data has moved on.
   */
  String after(String recorded) {
    return answers.values().stream()
        .min(Comparator.naturalOrder())
        .filter(
            oldest ->
                answers.size() == voters
                    || Release.parse(recorded)
                        .filter(last -> oldest.minor() > last.minor() && dataIsPast(last))
                        .isPresent())
        .map(Release::toString)
        .orElse(recorded);
  }

  private boolean dataIsPast(Release release) {
    return answers.keySet().stream()
        .flatMap(id -> dataRelease(id).stream())
        .anyMatch(data -> data.compareTo(release) > 0);
  }

  private Optional<Release> dataRelease(MemberId id) {
    try {
      return clients.apply(id).dataRelease();
    } catch (IOException askedAgainInTheNextPass) {
      return Optional.empty();
    }
  }
}
