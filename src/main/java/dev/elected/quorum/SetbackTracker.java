package dev.elected.quorum;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers a cluster's {@link Setbacks} from pass to pass, on the operator's monotonic clock. */
public final class SetbackTracker {
  /** An action that has not been tried for this long is no longer held against the cluster. */
  private static final long MEMORY = Duration.ofMinutes(1).toNanos();

  private record Tries(String cause, boolean declined, long first, long last) {}

  private final Map<String, Tries> tries = new HashMap<>();
  private List<Seat> seats = List.of();
  private int size;
  private long changedAt;
  private int failedJoins;

  public Setbacks follow(Ledger ledger, int wantedSize, boolean copying, long now) {
    boolean changed = !ledger.seats().equals(seats);
    if (changed) {
      tries.clear();
      countJoins(ledger);
    }
    boolean asWanted =
        ledger.seats().size() == wantedSize
            && ledger.ids(Seat::votes).equals(MemberId.upTo(wantedSize));
    if (changed || wantedSize != size || copying || asWanted || ledger.asleep()) {
      changedAt = now;
    }
    seats = ledger.seats();
    size = wantedSize;
    tries.values().removeIf(old -> now - old.last() > MEMORY);
    Map<String, Setbacks.Failure> failures = new HashMap<>();
    tries.forEach(
        (key, made) ->
            failures.put(
                key,
                new Setbacks.Failure(
                    made.cause(),
                    made.declined(),
                    Duration.ofNanos(made.last() - made.first()),
                    Duration.ofNanos(now - made.last()))));
    return new Setbacks(Duration.ofNanos(now - changedAt), failedJoins, failures);
  }

  private void countJoins(Ledger ledger) {
    for (Seat seat : seats) {
      if (seat.phase() == Seat.Phase.JOINING) {
        Seat.Phase next = ledger.seat(seat.id()).map(Seat::phase).orElse(Seat.Phase.RETIRED);
        if (next == Seat.Phase.JOINED) {
          failedJoins = 0;
        } else if (next != Seat.Phase.JOINING && seat.id().value() <= size) {
          failedJoins++;
        }
      }
    }
  }

  /** A hand-over can be accepted and never happen, so only a new term ends its tries. */
  public void succeeded(Action action, long now) {
    if (action instanceof Action.HandOver) {
      failed(action, "", false, now);
    } else {
      tries.remove(Setbacks.keyOf(action));
    }
  }

  public void failed(Action action, String cause, boolean declined, long now) {
    tries.merge(
        Setbacks.keyOf(action),
        new Tries(cause, declined, now, now),
        (old, next) -> new Tries(cause, declined, old.first(), now));
  }
}
