package dev.elected.support;

import java.time.Duration;

/** Polls that fall due together share a wake-up, which costs more than a poll does. */
public final class Ticks {
  private static final long TICK = Duration.ofMillis(100).toNanos();

  private Ticks() {}

  /**
   * When the poll after one at {@code last} is due, both as {@link System#nanoTime}: up to a tick
   * early, and never late.
   */
  public static long next(long last, Duration period) {
    long due = last + period.toNanos();
    return period.toNanos() < 2 * TICK ? due : due - Math.floorMod(due, TICK);
  }
}
