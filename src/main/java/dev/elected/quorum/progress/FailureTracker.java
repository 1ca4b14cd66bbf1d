package dev.elected.quorum.progress;

import dev.elected.quorum.Action;
import dev.elected.quorum.FailureHistory;
import dev.elected.quorum.Observation;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.member.Membership;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Gathers a cluster's {@link FailureHistory} from pass to pass, on the operator's monotonic clock.
 */
public final class FailureTracker {
  /** An action that has not been tried for this long is no longer held against the cluster. */
  private static final long MEMORY = Duration.ofMinutes(1).toNanos();

  private record Tries(String cause, boolean declined, long first, long last) {
    FailureHistory.Failure asOf(long now) {
      return new FailureHistory.Failure(
          cause, declined, Duration.ofNanos(last - first), Duration.ofNanos(now - last));
    }
  }

  private final Map<String, Tries> tries = new HashMap<>();
  private List<MemberState> states = List.of();
  private MemberRange lastWanted = new MemberRange(MemberId.LOWEST, 0);
  private long changedAt;
  private int failedJoins;
  private Set<OptionalLong> versions = Set.of();
  private long versionsChangedAt;

  public FailureHistory follow(Observation seen, MemberRange wanted, boolean copying, long now) {
    Ledger ledger = seen.ledger();
    boolean changed = !ledger.members().equals(states);
    if (changed) {
      tries.clear();
      countJoins(ledger);
    }
    boolean asWanted =
        ledger.members().stream().allMatch(MemberState::votes)
            && ledger.ids(state -> state.type() == MemberState.Type.REGULAR).equals(wanted.ids());
    if (changed || !wanted.equals(lastWanted) || copying || asWanted || ledger.hibernated()) {
      changedAt = now;
    }
    failedJoins = asWanted ? 0 : failedJoins;
    states = ledger.members();
    lastWanted = wanted;
    tries.values().removeIf(old -> now - old.last() > MEMORY);
    Map<String, FailureHistory.Failure> failures = new HashMap<>();
    tries.forEach((key, made) -> failures.put(key, made.asOf(now)));
    return new FailureHistory(
        Duration.ofNanos(now - changedAt), timeVersions(seen, now), failedJoins, failures);
  }

  private Duration timeVersions(Observation seen, long now) {
    Set<OptionalLong> held =
        seen.members().values().stream()
            .flatMap(member -> member.membership().stream())
            .map(Membership::version)
            .collect(Collectors.toSet());
    if (!held.equals(versions)) {
      versions = held;
      versionsChangedAt = now;
    }
    return Duration.ofNanos(now - versionsChangedAt);
  }

  private void countJoins(Ledger ledger) {
    for (MemberState state : states) {
      if (state.phase() == MemberState.Phase.JOINING) {
        MemberState.Phase next =
            ledger.stateOf(state.id()).map(MemberState::phase).orElse(MemberState.Phase.RETIRED);
        if (next == MemberState.Phase.JOINED) {
          failedJoins = 0;
        } else if (next != MemberState.Phase.JOINING
            && (lastWanted.includes(state.id()) || state.standsIn())) {
          failedJoins++;
        }
      }
    }
  }

  /** A hand-over or a restatement can be accepted and have no effect, so it counts as a try. */
  public void succeeded(Action action, long now) {
    if (action instanceof Action.HandOver || action instanceof Action.Restate) {
      failed(action, "", false, now);
    } else {
      tries.remove(FailureHistory.keyOf(action));
    }
  }

  public void failed(Action action, String cause, boolean declined, long now) {
    tries.merge(
        FailureHistory.keyOf(action),
        new Tries(cause, declined, now, now),
        (old, next) -> new Tries(cause, declined, old.first(), now));
  }
}
