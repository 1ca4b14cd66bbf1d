package dev.elected.quorum.progress;

import dev.elected.quorum.DiskTask;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Safety;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells progress from going round in circles. Progress is a milestone that has not been reached
 * before on the way to the same goal, or a copy of data that is under way.
 */
public final class ProgressTracker {

  private final Set<String> reached = new HashSet<>();
  private final CopyLimit copies = new CopyLimit();
  private final Map<MemberId, Long> leastLags = new HashMap<>();
  private Optional<Object> goal = Optional.empty();

  /** Forgets the way so far, as when the goal has been reached. */
  public void reset() {
    reached.clear();
    copies.reset();
    leastLags.clear();
  }

  /**
   * Whether the cluster has advanced since the last call. The first look sets the baseline.
   *
   * @param next differs whenever a person has asked for something new
   * @param copy tells the copy of data that is under way from any other
   */
  public boolean advances(Object next, Observation seen, Duration minReady, Optional<String> copy) {
    boolean first = goal.isEmpty();
    if (!goal.equals(Optional.of(next))) {
      reset();
      goal = Optional.of(next);
    }
    boolean further = reached.addAll(milestones(seen));
    if (further) {
      copies.reset();
    }
    boolean copying = copy.filter(copies::admits).isPresent();
    boolean gaining = gainsOnLeader(seen);
    return (further && !first) || gaining || copying || waitsAsAsked(seen, minReady);
  }

  private static List<String> milestones(Observation seen) {
    Ledger ledger = seen.ledger();
    List<String> found = new ArrayList<>();
    found.add("good revision " + ledger.goodRevision());
    found.add(ledger.tlsPhase().toString());
    ledger.rebootstrap().ifPresent(work -> found.add(work.toString()));
    ledger
        .restart()
        .ifPresent(restart -> found.add(restart.member() + " restarts on " + restart.revision()));
    ledger.defragmenting().ifPresent(id -> found.add(id + " defragments"));
    for (MemberState state : ledger.members()) {
      ObservedMember member = seen.member(state.id());
      // Each member that is moved may take a spare of its own.
      found.add(
          state.id()
              + " "
              + state.phase()
              + (state.standsIn() ? " for " + seen.votersToRebuild() : ""));
      String running = state.id() + " on " + member.pod().map(PodState::revision).orElse("nothing");
      found.add(running);
      if (member.serves()) {
        found.add(running + " serves");
      }
    }
    seen.diskTasks().entrySet().stream()
        .filter(task -> task.getValue().state() == DiskTask.TaskState.DONE)
        .forEach(task -> found.add(task.getKey() + " is done in " + ledger.rebootstrap()));
    return found;
  }

  /** Only until a member has caught up once, since under writes its lag goes up and down. */
  private boolean gainsOnLeader(Observation seen) {
    long head = Quorum.in(seen).map(quorum -> quorum.status().position().orElse(0)).orElse(0L);
    boolean gains = false;
    for (ObservedMember member : seen.expected()) {
      if (head > 0 && member.serves()) {
        long lag = head - member.status().orElseThrow().position().orElse(head);
        long least = leastLags.getOrDefault(member.id(), lag);
        gains |= lag < least && least > Safety.TOLERATED_LAG;
        leastLags.put(member.id(), Math.min(lag, least));
      } else if (member.pod().isEmpty()) {
        leastLags.remove(member.id());
      }
    }
    return gains;
  }

  private static boolean waitsAsAsked(Observation seen, Duration minReady) {
    return seen.ledger()
        .restart()
        .filter(Ledger.Restart::recreated)
        .map(restart -> seen.member(restart.member()))
        .filter(ObservedMember::serves)
        .flatMap(ObservedMember::pod)
        .flatMap(PodState::readyFor)
        .filter(ready -> ready.compareTo(minReady) < 0)
        .isPresent();
  }
}
