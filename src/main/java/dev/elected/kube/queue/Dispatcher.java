package dev.elected.kube.queue;

import dev.elected.kube.RequestCount;
import dev.elected.kube.queue.Lane.Pass;
import dev.elected.support.Threads;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Starts the passes of all kinds, each on a thread of its own. A pass makes one request at a time,
 * so the slots here also bound what stands before a failover in the API server.
 *
 * <p>A pass that begins no request for a whole slice runs on without its slot. So whatever it waits
 * for, such as a dead member, a store or a webhook, holds up no other. So does one that runs for
 * long.
 */
@Singleton
public final class Dispatcher {
  static final Duration SLICE = Duration.ofMillis(200);
  static final int MOST_SLICES = 15;
  static final Duration PACE = Duration.ofMillis(100);
  static final int BURST = 20;
  private static final int FAILOVER_SLOTS = 16;
  private static final int OTHER_SLOTS = 8;

  /** Runs a task later. */
  interface Timer {
    Future<?> after(Duration delay, Runnable task);
  }

  private final Executor threads;
  private final Timer timer;
  private final Lane failovers = new Lane();
  private final Lane normal = new Lane();
  private final Lane paced = new Lane();
  private int tokens = BURST;
  private boolean started;

  @Inject
  Dispatcher() {
    this(Threads.CALLS, Threads::after);
  }

  Dispatcher(Executor threads, Timer timer) {
    this.threads = threads;
    this.timer = timer;
  }

  /** A failed pass is tried again within {@code longestRetry}. */
  public WorkQueue queue(String kind, Duration longestRetry, Reconciler reconciler) {
    return new WorkQueue(kind, longestRetry, reconciler, this, timer);
  }

  /** Until now, passes have only been gathered. */
  public synchronized void start() {
    started = true;
    dispatch();
  }

  synchronized void add(Priority priority, Pass pass) {
    lane(priority).add(pass);
    dispatch();
  }

  /** Returns false if it has started. */
  synchronized boolean remove(Priority priority, Pass pass) {
    return lane(priority).remove(pass);
  }

  private Lane lane(Priority priority) {
    return switch (priority) {
      case FAILOVER -> failovers;
      case NORMAL -> normal;
      case PACED -> paced;
    };
  }

  private void dispatch() {
    boolean more = started;
    while (more) {
      // One slot is left to other work, or a tenant with endless failovers could stop it all.
      int others = failovers.isIdle() ? OTHER_SLOTS : 1;
      more =
          startNext(failovers, FAILOVER_SLOTS) || startNext(normal, others) || startPaced(others);
    }
  }

  private boolean startPaced(int width) {
    if (tokens == 0 || !startNext(paced, width)) {
      return false;
    }
    if (tokens-- == BURST) {
      var unused = timer.after(PACE, this::refill);
    }
    return true;
  }

  private synchronized void refill() {
    if (++tokens < BURST) {
      var unused = timer.after(PACE, this::refill);
    }
    dispatch();
  }

  private boolean startNext(Lane lane, int width) {
    Optional<Pass> next = lane.take(width);
    next.ifPresent(pass -> run(lane, pass));
    return next.isPresent();
  }

  private void run(Lane lane, Pass pass) {
    var slot = new Slot(lane, pass);
    slot.nextSlice();
    threads.execute(
        () -> {
          try {
            slot.requests.during(pass.work());
          } finally {
            release(slot);
          }
        });
  }

  /** Its fields are guarded by the dispatcher. */
  private final class Slot {
    final RequestCount requests = new RequestCount();
    final Lane lane;
    final Pass pass;
    @Nullable Future<?> sliceEnd;
    int slices;

    Slot(Lane lane, Pass pass) {
      this.lane = lane;
      this.pass = pass;
    }

    void nextSlice() {
      slices++;
      sliceEnd = timer.after(SLICE, () -> endSlice(this));
    }
  }

  private synchronized void endSlice(Slot slot) {
    if (slot.sliceEnd != null && slot.requests.hasRisen() && slot.slices < MOST_SLICES) {
      slot.nextSlice();
    } else {
      release(slot);
    }
  }

  private synchronized void release(Slot slot) {
    if (slot.sliceEnd != null) {
      slot.sliceEnd.cancel(false);
      slot.sliceEnd = null;
      slot.lane.release(slot.pass);
      dispatch();
    }
  }
}
