package dev.elected.kube;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Tells whether one piece of work is busy with the API server, or waits for something else. */
public final class ApiActivity {
  private static final ThreadLocal<ApiActivity> CURRENT = new ThreadLocal<>();

  /** A request that changes nothing, and so passes no webhook. */
  public interface Read<T, E extends Exception> {
    T run() throws E;
  }

  private final AtomicBoolean begun = new AtomicBoolean();
  private final Runnable beforeRead;
  private volatile boolean reading;

  /** {@code beforeRead} may block. A write is never held back, for its term has been checked. */
  public ApiActivity(Runnable beforeRead) {
    this.beforeRead = beforeRead;
  }

  /** Counts until it is answered: if reads are slow, more of them at once only make it worse. */
  public static <T, E extends Exception> T read(Read<T, E> read) throws E {
    ApiActivity work = CURRENT.get();
    if (work == null) {
      return read.run();
    }
    work.reading = true;
    try {
      work.beforeRead.run();
      return read.run();
    } finally {
      work.begun.set(true);
      work.reading = false;
    }
  }

  /** Only the beginning of a write counts, since it may then wait for a tenant's webhook. */
  public static void beginWrite() {
    Optional.ofNullable(CURRENT.get()).ifPresent(work -> work.begun.set(true));
  }

  public void during(Runnable work) {
    CURRENT.set(this);
    try {
      work.run();
    } finally {
      CURRENT.remove();
    }
  }

  /** Whether it has been busy since the last call. */
  public boolean pollBusy() {
    boolean now = reading;
    return begun.getAndSet(false) || now;
  }
}
