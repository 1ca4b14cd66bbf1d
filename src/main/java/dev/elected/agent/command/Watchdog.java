package dev.elected.agent.command;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.elected.agent.LeaderTask;
import dev.elected.election.Leadership;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Stops a command's whole tree before its leadership ends. It has a thread of its own, which does
 * no I/O that could hang, not even logging.
 */
final class Watchdog implements LeaderTask.Run {
  private static final long GLANCE_MILLIS = 50;
  private static final Duration LONGEST_KILL = Duration.ofSeconds(1);

  private final Leadership leadership;

  private final Duration stopTimeout;
  private final Runnable changed;
  private final Semaphore stopOrExit = new Semaphore(0);
  private final CompletableFuture<OptionalInt> stopped = new CompletableFuture<>();
  private volatile boolean over;

  Watchdog(Leadership leadership, Duration stopTimeout, Runnable changed) {
    this.leadership = leadership;

    this.stopTimeout = stopTimeout;
    this.changed = changed;
  }

  /** SIGTERM is sent when an eighth of the lease is left. */
  boolean timeLeft() {
    return millisUntilLeft(8) > 0;
  }

  void watch(Process process) {
    var unused = process.onExit().thenRun(stopOrExit::release);
    new Thread(() -> guard(process), "guard").start();
  }

  private void guard(Process process) {
    OptionalInt exit = OptionalInt.empty();
    try {
      boolean woken = false;
      while (!woken && timeLeft()) {
        woken = stopOrExit.tryAcquire(Math.min(millisUntilLeft(8), GLANCE_MILLIS), MILLISECONDS);
      }
      over = true;
      changed.run();
      if (process.isAlive()) {
        terminate();
      } else {
        exit = OptionalInt.of(process.exitValue());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      kill();
      stopped.complete(exit);
    }
  }

  /** SIGKILL follows when a thirty-second of the lease is left. */
  private void terminate() throws InterruptedException {
    ProcessTree.terminate();
    long began = System.nanoTime();
    while (millisUntilLeft(32) > 0
        && System.nanoTime() - began < stopTimeout.toNanos()
        && ProcessTree.running()) {
      Thread.sleep(10);
    }
  }

  /** The lease is kept while a process outlasts SIGKILL. If it cannot be, the container ends. */
  private void kill() {
    long began = System.nanoTime();
    while (ProcessTree.kill()) {
      if (System.nanoTime() - began > LONGEST_KILL.toNanos() && millisUntilLeft(32) <= 0) {
        Runtime.getRuntime().halt(1);
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(2));
    }
  }

  private long millisUntilLeft(int partOfLease) {
    return leadership.untilLast(partOfLease).toMillis();
  }

  @Override
  public boolean over() {
    return over;
  }

  @Override
  public OptionalInt end() {
    stopOrExit.release();
    return stopped.join();
  }
}
