package dev.elected.group.model;

import dev.elected.api.group.ElectedGroupStatus.GroupLeader;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Roster;
import dev.elected.election.ElectionHistory;
import dev.elected.election.Holder;
import dev.elected.election.LeaderRecord;
import dev.elected.election.RosterEntry;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Rebuilds a record that its store has lost, or cannot give, from status and the pods' labels. */
public final class RecordRebuild {
  private RecordRebuild() {}

  /** That record, unless a later term has been published. */
  public static LeaderRecord of(LeaderRecord best, Group group, List<GroupPod> pods) {
    long floor = group.termFloor(pods);
    if (best.term() >= floor) {
      return best;
    }
    List<RosterEntry> reserved =
        best.roster().stream().filter(member -> !member.present()).toList();
    List<GroupPod> labelled = pods.stream().filter(pod -> pod.roleLabels().id() > 0).toList();
    GroupLeader published = group.status().leader();
    long since = published == null ? 0 : Instant.parse(published.electedTime()).toEpochMilli();
    ElectionHistory history = best.history().withDemotions(List.of());
    List<String> earlier = group.status().previousLeaders();
    for (int i = earlier.size() - 1; i >= 0; i--) {
      String name = earlier.get(i);
      var pod = labelled.stream().filter(one -> one.name().equals(name)).findFirst();
      history = history.ledBy(pod.map(GroupPod::identity).orElse(RosterEntry.identity(name, "")));
    }
    Holder holder =
        pods.stream()
            .filter(pod -> pod.roleLabels().leads() && pod.roleLabels().term() == floor)
            .findFirst()
            .map(pod -> new Holder(pod.identity(), "", 0, false, true, since))
            .orElse(Holder.VACANT);
    return best.withTerm(floor)
        .withHolder(holder)
        .withHistory(holder.vacant() ? history : history.ledBy(holder.identity()))
        .withRoster(Roster.assign(reserved, labelled, Set.of()));
  }
}
