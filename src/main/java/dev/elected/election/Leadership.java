package dev.elected.election;

import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One term as leader, shared by everything that acts in it. It ends at a deadline on the monotonic
 * clock with no help from any thread, and once it has ended nothing brings it back.
 */
public final class Leadership {
  private final long term;
  private final LongSupplier clock;
  private final Stored.@Nullable Lock storeLock;

  private long deadline;
  private Duration length;
  private boolean ended;

  Leadership(
      long term, LongSupplier clock, long sentAt, Lease lease, Stored.@Nullable Lock storeLock) {
    this.term = term;
    this.clock = clock;
    this.deadline = sentAt + lease.trusted().toNanos();
    this.length = lease.length();
    this.storeLock = storeLock;
  }

  public long term() {
    return term;
  }

  public Optional<Stored.Lock> storeLock() {
    return Optional.ofNullable(storeLock);
  }

  /** How long it is valid if it is never renewed again; zero once it has ended. */
  public synchronized Duration remaining() {
    long left = deadline - clock.getAsLong();
    ended |= left <= 0;
    return ended ? Duration.ZERO : Duration.ofNanos(left);
  }

  /**
   * How long until only that part of the lease is left, such as an eighth for 8. May be negative.
   */
  public synchronized Duration untilLast(int part) {
    return remaining().minus(length.dividedBy(part));
  }

  public boolean isValid() {
    return !remaining().isZero();
  }

  /** Throws {@link LostLeadershipException} unless it is valid. */
  public void check() {
    if (!isValid()) {
      throw new LostLeadershipException(term);
    }
  }

  synchronized void extend(long sentAt, Lease lease) {
    long later = sentAt + lease.trusted().toNanos();
    if (isValid() && later - deadline > 0) {
      deadline = later;
      length = lease.length();
    }
  }

  synchronized void shorten(long sentAt, Lease lease) {
    long sooner = sentAt + lease.trusted().toNanos();
    if (sooner - deadline < 0) {
      deadline = sooner;
      length = lease.length();
    }
  }

  synchronized void end() {
    ended = true;
  }
}
