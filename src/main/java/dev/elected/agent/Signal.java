package dev.elected.agent;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/** Says that something may have changed. A waiter takes a mark first, so it misses nothing. */
public final class Signal {
  private long raised;

  public synchronized void raise() {
    raised++;
    notifyAll();
  }

  public synchronized long mark() {
    return raised;
  }

  public synchronized void await(long mark, Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    while (raised == mark && end - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
  }
}
