package dev.elected.support;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.FutureTask;

/** Runs a task on a thread of its own, again and again whether it ends or fails, until closed. */
public final class Repeating implements AutoCloseable {
  /** One round, such as following a stream until it breaks. */
  public interface Round {
    void run() throws IOException, InterruptedException;
  }

  /** One failure is routine, as when a server ends a stream. This many in a row are not. */
  private static final int WORTH_A_WARNING = 3;

  private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(1);

  private final FutureTask<?> rounds;
  private volatile boolean closed;
  private volatile Runnable closeOthers = () -> {};

  private Repeating(String name, Duration pause, Round task) {
    rounds = new FutureTask<>(() -> repeat(name, pause, task), true);
  }

  public static Repeating start(String name, Duration pause, Round task) {
    var repeating = new Repeating(name, pause, task);
    Threads.start(name, repeating.rounds);
    return repeating;
  }

  private void repeat(String name, Duration pause, Round task) {
    int failures = 0;
    long warnAt = System.nanoTime();
    try {
      while (!closed) {
        long began = System.nanoTime();
        try {
          task.run();
          failures = 0;
        } catch (IOException | RuntimeException e) {
          long now = System.nanoTime();
          failures = now - began > BETWEEN_WARNINGS.toNanos() ? 1 : failures + 1;
          System.Logger log = System.getLogger(Repeating.class.getName());
          log.log(DEBUG, name + " failed", e);
          if (failures >= WORTH_A_WARNING && now - warnAt >= 0 && !closed) {
            warnAt = now + BETWEEN_WARNINGS.toNanos();
            String cause = String.valueOf(e).replaceAll("\\p{Cc}+", " ");
            log.log(WARNING, name + " has failed " + failures + " times in a row: " + cause);
          }
        }
        Thread.sleep(pause.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Error fatal) {
      // The FutureTask would keep it to itself.
      System.getLogger(Repeating.class.getName())
          .log(System.Logger.Level.ERROR, name + " has ended", fatal);
      throw fatal;
    }
  }

  /** This one, which from now on closes the other with itself. */
  public Repeating and(Repeating other) {
    closeOthers = other::close;
    return this;
  }

  @Override
  public void close() {
    closeOthers.run();
    closed = true;
    rounds.cancel(true);
  }
}
