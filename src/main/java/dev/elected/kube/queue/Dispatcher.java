package dev.elected.kube.queue;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.elected.kube.ApiActivity;
import dev.elected.kube.queue.Lane.Pass;
import dev.elected.support.Threads;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Starts the passes of all kinds, each on a thread of its own. A pass makes one request at a time,
 * so the slots here also bound what stands before a failover in the API server.
 *
 * <p>A pass runs on without its slot once it has waited for a whole slice for anything but the API
 * server or a CPU, or has had many slices. So a dead member, a store or a webhook holds up no
 * other.
 *
 * <p>Bulk work that has started pauses at its next read while a failover has the right of way.
 */
@Singleton
public final class Dispatcher {
  static final Duration SLICE = Duration.ofMillis(200);
  static final int MOST_SLICES = 15;
  static final Duration PACE = Duration.ofMillis(100);
  private static final int FAILOVER_SLOTS = 16;
  private static final int OTHER_SLOTS = 8;

  /**
   * With this many running in a lane, it is the API server that is slow, and more would not help.
   */
  static final int CROWDED = 64;

  /** With more passes waiting than this, all that a namespace has is bulk work. */
  static final int BACKLOG = 8;

  /** For how many slices one pass gives way, so that endless failovers cannot stop it. */
  static final int PATIENCE = 3;

  /** A failover may take two passes, with a probe between them. */
  static final Duration BETWEEN_PASSES = Duration.ofMillis(100);

  /** Runs a task later. */
  interface Timer {
    Future<?> after(Duration delay, Runnable task);
  }

  private final Executor threads;
  private final Timer timer;
  private final Lane failovers = new Lane(Duration.ZERO);
  private final Lane normal = new Lane(Duration.ZERO);
  private final Lane paced = new Lane(PACE);
  private final List<Lane> others = new ArrayList<>(List.of(normal, paced));
  private final Multiset<Lane> running = HashMultiset.create();
  private final Set<Object> urgentWork = new HashSet<>();
  private int withRightOfWay;
  private boolean started;

  /** Its fields are guarded by the dispatcher. */
  private final class Slot {
    final ApiActivity requests = new ApiActivity(() -> giveWay(this));
    final Lane lane;
    final Pass pass;
    final boolean hasRightOfWay;
    volatile @Nullable Thread thread;
    @Nullable Future<?> sliceEnd;
    int slices;
    int patience = PATIENCE;

    Slot(Lane lane, Pass pass) {
      this.lane = lane;
      this.pass = pass;
      this.hasRightOfWay = lane.equals(failovers) && !isBulk(pass);
    }

    boolean pollBusy() {
      Thread own = thread;
      return requests.pollBusy() || (own != null && own.getState() == Thread.State.RUNNABLE);
    }

    boolean mustGiveWay() {
      return withRightOfWay > 0
          && !hasRightOfWay
          && sliceEnd != null
          && patience > 0
          && isBulk(pass);
    }

    void nextSlice() {
      slices++;
      sliceEnd = timer.after(SLICE, () -> endSlice(this));
    }
  }

  @Inject
  Dispatcher() {
    this(Threads.CALLS, Threads::after);
  }

  Dispatcher(Executor threads, Timer timer) {
    this.threads = threads;
    this.timer = timer;
  }

  /** A failed pass is tried again within {@code longestRetry}. */
  public synchronized WorkQueue queue(String kind, Duration longestRetry, Reconciler reconciler) {
    var rechecks = new Lane(reconciler.betweenRechecks());
    others.add(rechecks);
    Map<Priority, Lane> lanes =
        Map.of(
            Priority.FAILOVER,
            failovers,
            Priority.NORMAL,
            normal,
            Priority.PACED,
            paced,
            Priority.RECHECK,
            rechecks);
    return new WorkQueue(kind, longestRetry, reconciler, this, lanes);
  }

  /** Until now, passes have only been gathered. */
  public synchronized void start() {
    started = true;
    dispatch();
  }

  /** For work outside a pass that failovers wait for. It counts as one until the result is run. */
  public synchronized Runnable beginUrgentWork() {
    var work = new Object();
    urgentWork.add(work);
    return () -> endUrgentWork(work);
  }

  private synchronized void endUrgentWork(Object work) {
    urgentWork.remove(work);
    dispatch();
  }

  Future<?> after(Duration delay, Runnable task) {
    return timer.after(delay, task);
  }

  synchronized void add(Lane lane, Pass pass) {
    lane.add(pass);
    dispatch();
  }

  /** Returns false if it has started. */
  synchronized boolean remove(Lane lane, Pass pass) {
    return lane.remove(pass);
  }

  private boolean isBulk(Pass pass) {
    String namespace = pass.flow().namespace();
    int otherWork = others.stream().mapToInt(lane -> lane.waitingIn(namespace)).sum();
    return failovers.waitingIn(namespace) + otherWork > BACKLOG;
  }

  private synchronized void giveWay(Slot slot) {
    try {
      while (slot.mustGiveWay()) {
        wait();
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void endRightOfWay() {
    withRightOfWay--;
    notifyAll();
  }

  private void dispatch() {
    if (started) {
      fill(failovers, FAILOVER_SLOTS);
      // Each keeps one slot, or a tenant with endless failovers could stop all other work.
      int width = failovers.isIdle() && urgentWork.isEmpty() ? OTHER_SLOTS : 1;
      others.forEach(lane -> fill(lane, width));
    }
  }

  private void fill(Lane lane, int width) {
    for (var next = lane.take(width); next.isPresent(); next = lane.take(width)) {
      if (lane.spendToken()) {
        var unused = timer.after(lane.pace(), () -> refill(lane));
      }
      run(new Slot(lane, next.get()));
    }
  }

  private synchronized void refill(Lane lane) {
    if (lane.earnToken()) {
      var unused = timer.after(lane.pace(), () -> refill(lane));
    }
    dispatch();
  }

  private void run(Slot slot) {
    running.add(slot.lane);
    if (slot.hasRightOfWay) {
      withRightOfWay++;
    }
    slot.nextSlice();
    threads.execute(
        () -> {
          slot.thread = Thread.currentThread();
          try {
            slot.requests.during(slot.pass.work());
          } finally {
            end(slot);
          }
        });
  }

  private synchronized void end(Slot slot) {
    running.remove(slot.lane);
    release(slot);
  }

  private synchronized void endSlice(Slot slot) {
    if (slot.mustGiveWay()) {
      slot.patience--;
    }
    notifyAll();
    boolean busy = slot.pollBusy() || running.count(slot.lane) >= CROWDED;
    if (slot.sliceEnd != null && busy && slot.slices < MOST_SLICES) {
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
      if (slot.hasRightOfWay) {
        var unused = timer.after(BETWEEN_PASSES, this::endRightOfWay);
      }
      dispatch();
    }
  }
}
