package dev.elected.kube.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.elected.kube.ApiActivity;
import dev.elected.kube.ResourceId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Of the passes that have a slot, only the first gets a thread. Time passes by whole slices. */
class DispatcherTest implements Reconciler {
  private static final int SLOTS = 4;
  private static final int BULK = SLOTS + Dispatcher.BACKLOG + 1;

  private final List<Runnable> started = new CopyOnWriteArrayList<>();
  private final List<FutureTask<?>> alarms = new CopyOnWriteArrayList<>();
  private final Dispatcher dispatcher = new Dispatcher(started::add, this::after);
  private final WorkQueue queue = dispatcher.queue("groups", Duration.ofSeconds(1), this);
  private final CompletableFuture<Void> testEnd = new CompletableFuture<>();
  private final CompletableFuture<Void> read = new CompletableFuture<>();
  private Runnable pass = () -> ApiActivity.read(() -> read.complete(null));

  @Override
  public Optional<Duration> reconcile(ResourceId id) {
    pass.run();
    return Optional.empty();
  }

  @Override
  public Priority priorityOf(ResourceId id) {
    return id.name().startsWith("failover") ? Priority.FAILOVER : Priority.NORMAL;
  }

  @AfterEach
  void endPasses() {
    testEnd.complete(null);
  }

  @Test
  void aPassKeepsItsSlotThroughASlowRead() {
    pass = () -> ApiActivity.read(testEnd::join);
    add("tenant", "other", 100);

    awaitWaiting(runFirst());

    assertThat(slicesOfTheFirstPass(() -> {})).isEqualTo(Dispatcher.MOST_SLICES);
  }

  @Test
  void aPassKeepsItsSlotWhileItNeedsACpu() {
    var begun = new CompletableFuture<Void>();
    pass =
        () -> {
          begun.complete(null);
          while (!testEnd.isDone()) {
            Thread.onSpinWait();
          }
        };
    add("tenant", "other", 100);

    runFirst();
    begun.join();

    assertThat(slicesOfTheFirstPass(() -> {})).isEqualTo(Dispatcher.MOST_SLICES);
  }

  @Test
  void aPassKeepsItsSlotWhileItBeginsWrites() {
    var turns = new Semaphore(0);
    var writes = new Semaphore(0);
    pass =
        () -> {
          while (!testEnd.isDone()) {
            turns.acquireUninterruptibly();
            ApiActivity.beginWrite();
            writes.release();
          }
        };
    add("tenant", "other", 100);
    Thread thread = runFirst();
    Runnable oneWrite =
        () -> {
          turns.release();
          writes.acquireUninterruptibly();
          awaitWaiting(thread);
        };

    assertThat(slicesOfTheFirstPass(oneWrite)).isEqualTo(Dispatcher.MOST_SLICES);
  }

  @Test
  void aPassLosesItsSlotWhenAWebhookHoldsItsWrite() {
    pass =
        () -> {
          ApiActivity.beginWrite();
          testEnd.join();
        };
    add("tenant", "other", 100);

    awaitWaiting(runFirst());

    assertThat(slicesOfTheFirstPass(() -> {})).isEqualTo(2);
  }

  @Test
  void bulkWorkReadsOnlyOnceAnotherNamespacesFailoverIsOver() {
    add("tenant", "other", BULK);
    add("calm", "failover", 1);
    Runnable failover = started.get(SLOTS);

    awaitWaiting(runFirst());
    assertThat(read).isNotDone();

    pass = () -> {};
    failover.run();
    assertThat(read).as("the failover may need another pass").isNotDone();
    alarms.get(alarms.size() - 1).run();
    await().until(read::isDone);
  }

  @Test
  void aFailoverThatDoesNotEndHoldsUpBulkWorkOnlyForAWhile() {
    add("tenant", "other", BULK);
    add("calm", "failover", 1);
    Thread thread = runFirst();

    FutureTask<?> sliceEnd = alarms.get(0);
    for (int slice = 0; slice < Dispatcher.PATIENCE; slice++) {
      awaitWaiting(thread);
      assertThat(read).isNotDone();
      sliceEnd.run();
      sliceEnd = alarms.get(alarms.size() - 1);
    }

    await().until(read::isDone);
  }

  @Test
  void aLittleWorkDoesNotGiveWay() {
    add("tenant", "other", BULK - 1);
    add("calm", "failover", 1);

    runFirst();

    await().until(read::isDone);
  }

  @Test
  void aStormOfFailoversGivesWayToALoneOne() {
    add("tenant", "failover", BULK);
    add("calm", "failover", 1);

    awaitWaiting(runFirst());

    assertThat(read).isNotDone();
  }

  /** Rings only the first pass's alarms, until another pass starts in its place. */
  private int slicesOfTheFirstPass(Runnable inEachSlice) {
    FutureTask<?> sliceEnd = alarms.get(0);
    int slices = 0;
    for (; started.size() == SLOTS; slices++) {
      inEachSlice.run();
      sliceEnd.run();
      sliceEnd = alarms.get(alarms.size() - 1);
    }
    return slices;
  }

  private void add(String namespace, String name, int count) {
    IntStream.range(0, count).forEach(index -> queue.add(new ResourceId(namespace, name + index)));
    dispatcher.start();
  }

  private Thread runFirst() {
    var thread = new Thread(started.get(0));
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private static void awaitWaiting(Thread thread) {
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> thread.getState() == Thread.State.WAITING);
  }

  private Future<?> after(Duration delay, Runnable task) {
    var alarm = new FutureTask<>(task, true);
    alarms.add(alarm);
    return alarm;
  }
}
