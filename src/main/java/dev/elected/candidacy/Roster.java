package dev.elected.candidacy;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.elected.election.RosterEntry;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Gives pods their IDs. The result counts once it is committed as part of the record. */
public final class Roster {
  private Roster() {}

  /** The members whose pods are not among those. Only a fresh list proves that they are gone. */
  public static Set<String> absent(List<RosterEntry> roster, List<GroupPod> pods) {
    Set<String> live = live(pods).stream().map(GroupPod::identity).collect(toSet());
    return roster.stream()
        .filter(member -> member.present() && !live.contains(member.identity()))
        .map(RosterEntry::identity)
        .collect(toSet());
  }

  /** The roster without the identities that are {@code gone}, and with every pod that fits. */
  public static List<RosterEntry> assign(
      List<RosterEntry> roster, List<GroupPod> pods, Set<String> gone) {
    TreeMap<Integer, RosterEntry> byId = new TreeMap<>();
    for (RosterEntry member : roster) {
      if (!gone.contains(member.identity())) {
        byId.put(member.id(), member);
      } else if (member.reserved()) {
        byId.put(member.id(), new RosterEntry(member.id(), member.name(), "", true));
      }
    }
    // A pod whose predecessor is still listed waits, so as to get the same ID.
    Set<String> listed =
        byId.values().stream().filter(RosterEntry::present).map(RosterEntry::name).collect(toSet());
    List<GroupPod> newcomers =
        live(pods).stream()
            .filter(pod -> !listed.contains(pod.name()) && !gone.contains(pod.identity()))
            .sorted(
                comparing((GroupPod pod) -> formerId(pod, byId).isEmpty())
                    .thenComparing(pod -> pod.origin().createdTime())
                    .thenComparing(pod -> pod.name().length())
                    .thenComparing(GroupPod::name))
            .toList();
    for (GroupPod pod : newcomers) {
      boolean reserved = pod.origin().kind().equals("StatefulSet");
      formerId(pod, byId)
          .or(() -> freeId(byId))
          .ifPresent(id -> byId.put(id, new RosterEntry(id, pod.name(), pod.uid(), reserved)));
    }
    return List.copyOf(byId.values());
  }

  /** The ID that waits for its name, or else the one on its label if the record was lost. */
  private static Optional<Integer> formerId(GroupPod pod, Map<Integer, RosterEntry> byId) {
    return byId.values().stream()
        .filter(member -> member.name().equals(pod.name()))
        .map(RosterEntry::id)
        .findFirst()
        .or(
            () ->
                Optional.of(pod.roleLabels().id())
                    .filter(
                        id -> id >= 1 && id <= RosterEntry.HIGHEST_ID && !byId.containsKey(id)));
  }

  /** A reserved ID is given away only when there is no other. */
  private static Optional<Integer> freeId(NavigableMap<Integer, RosterEntry> byId) {
    return IntStream.rangeClosed(1, RosterEntry.HIGHEST_ID)
        .boxed()
        .filter(id -> !byId.containsKey(id))
        .findFirst()
        .or(
            () ->
                byId.descendingMap().values().stream()
                    .filter(member -> !member.present())
                    .map(RosterEntry::id)
                    .findFirst());
  }

  private static List<GroupPod> live(List<GroupPod> pods) {
    return pods.stream().filter(pod -> pod.phase() != GroupPod.PodPhase.ENDED).toList();
  }
}
