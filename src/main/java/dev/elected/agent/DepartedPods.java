package dev.elected.agent;

import static java.util.stream.Collectors.toSet;

import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Roster;
import dev.elected.election.RosterEntry;
import dev.elected.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells which members are really gone. One that this agent's view lacks may only be newer than the
 * view, so it counts as gone once it has been seen and lost, or a fresh list has confirmed it.
 */
final class DepartedPods {
  private static final Duration BETWEEN_LISTS = Duration.ofMillis(200);

  private final GroupView view;
  private final Runnable changed;
  private final Set<String> accountedFor = new HashSet<>();
  private boolean listing;

  DepartedPods(GroupView view, Runnable changed) {
    this.view = view;
    this.changed = changed;
  }

  /** The roster as it should be with those pods. */
  synchronized List<RosterEntry> update(List<RosterEntry> roster, List<GroupPod> pods) {
    accountedFor.retainAll(roster.stream().map(RosterEntry::identity).collect(toSet()));
    pods.forEach(pod -> accountedFor.add(pod.identity()));
    Set<String> absent = Roster.absent(roster, pods);
    if (!accountedFor.containsAll(absent) && !listing) {
      listing = true;
      var unused = Threads.after(BETWEEN_LISTS, () -> confirm(roster));
    }
    Set<String> gone = absent.stream().filter(accountedFor::contains).collect(toSet());
    return Roster.assign(roster, pods, gone);
  }

  private void confirm(List<RosterEntry> roster) {
    Set<String> gone = Set.of();
    try {
      gone = Roster.absent(roster, view.fetchPods());
    } catch (IOException | RuntimeException e) {
      System.getLogger("elected").log(System.Logger.Level.DEBUG, "Cannot list the pods", e);
    }
    synchronized (this) {
      accountedFor.addAll(gone);
      listing = false;
    }
    if (!gone.isEmpty()) {
      changed.run();
    }
  }
}
