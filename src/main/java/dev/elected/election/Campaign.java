package dev.elected.election;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elected.support.Repeating;
import dev.elected.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One process's part in an election: an {@link Elector}, driven against a store until closed. */
public final class Campaign implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Campaign.class.getName());
  private static final Duration LONGEST_RELEASE = Duration.ofSeconds(3);

  private static final Duration LONGEST_UPDATE = Duration.ofSeconds(10);

  private final Store store;
  private final Elector elector;
  private final Semaphore wakeUps = new Semaphore(0);
  private final List<Runnable> winListeners = new CopyOnWriteArrayList<>();
  private final List<Runnable> changeListeners = new CopyOnWriteArrayList<>();
  private final Thread driver;
  private volatile boolean closing;
  private volatile boolean closed;
  private @Nullable Leadership announced;
  private volatile String failure = "";

  private Campaign(Store store, String identity, Candidacy candidacy, ThreadFactory threads) {
    this.driver = threads.newThread(this::drive);
    this.store = store;
    this.elector = new Elector(identity, UUID.randomUUID().toString(), candidacy, System::nanoTime);
  }

  /** Campaigns as an equal of all others, on a platform thread, which waits for no virtual one. */
  public static Campaign start(Store store, String identity, Duration lease) {
    return new Campaign(
            store, identity, () -> new Lease(lease, false), task -> new Thread(task, "campaign"))
        .start();
  }

  public static Campaign start(Store store, String identity, Candidacy candidacy) {
    return new Campaign(store, identity, candidacy, Threads.daemons("campaign")).start();
  }

  private Campaign start() {
    driver.setDaemon(true);
    driver.start();
    return this;
  }

  /** The leadership that is valid now, if any. */
  public Optional<Leadership> leadership() {
    return elector.leadership();
  }

  /** The newest record seen; nothing until the store has answered once. */
  public Optional<LeaderRecord> record() {
    return elector.record();
  }

  /** Whether the lease of the record's holder is running, as far as this process can tell. */
  public boolean holderLives() {
    return elector.holderLives();
  }

  /** Whether a read of the store has shown that the holder's lease ran out. */
  public boolean holderLapsed() {
    return elector.holderLapsed();
  }

  /** Why the latest call to the store failed; empty if it did not. */
  public String failure() {
    return failure;
  }

  /** Called on each win, on a thread of its own, and at once if this process leads already. */
  public void onWin(Runnable listener) {
    winListeners.add(listener);
    if (leadership().isPresent()) {
      listener.run();
    }
  }

  /** Called whenever the record or the leadership may have changed. It must not block. */
  public void onChange(Runnable listener) {
    changeListeners.add(listener);
  }

  /** Has the candidacy asked again, because its answers may have changed. */
  public void reconsider() {
    wakeUps.release();
  }

  /**
   * Changes the record in a write that commits only if no other term has begun. Changes run one at
   * a time, each on the result of the last. One that throws is left out, and its caller gets that.
   *
   * @throws LostLeadershipException if nothing was written because that leadership is over
   * @throws StoreException if the write's fate is unknown
   */
  public LeaderRecord update(Leadership writer, UnaryOperator<LeaderRecord> change)
      throws InterruptedException {
    CompletableFuture<LeaderRecord> done = submit(writer, change);
    long began = System.nanoTime();
    while (true) {
      try {
        return done.get(Math.min(writer.remaining().toMillis() + 1, 100), MILLISECONDS);
      } catch (TimeoutException e) {
        var unused = elector.leadership(); // Fails the waiting changes if the deadline has passed.
        if (System.nanoTime() - began > LONGEST_UPDATE.toNanos()) {
          done.completeExceptionally(new StoreException("the store did not answer in time"));
        }
      } catch (ExecutionException e) {
        throw (RuntimeException) e.getCause();
      }
    }
  }

  /** Like {@link #update}, without the wait. */
  public CompletableFuture<LeaderRecord> submit(
      Leadership writer, UnaryOperator<LeaderRecord> change) {
    CompletableFuture<LeaderRecord> done = elector.submit(writer, change);
    wakeUps.release();
    return done;
  }

  /** Ends the leadership at once but keeps the lease, from which the next term can be won first. */
  public void lapse() {
    elector.lapse();
    wakeUps.release();
  }

  /** Ends the leadership at once, then releases the lease with one last change to the record. */
  public void resign(UnaryOperator<LeaderRecord> lastWords) {
    elector.resign(lastWords);
    wakeUps.release();
  }

  /** The promises that would extend a Failsafe leadership from now. */
  public Optional<PromiseRound> round() {
    return elector.round();
  }

  public void acknowledged(PromiseRound round) {
    elector.acknowledged(round);
  }

  public boolean promise(long term, Duration lease) {
    return elector.promise(term, lease);
  }

  private void drive() {
    try (Repeating unused = store.watch(this::heard)) {
      while (!closed && (!closing || elector.releasing())) {
        try {
          elector.next().ifPresent(this::make);
          announce();
        } catch (RuntimeException e) {
          LOG.log(WARNING, "The campaign failed a step and goes on", e);
          elector.failed();
        }
        if (wakeUps.tryAcquire(
            closing && !elector.releasing() ? 0 : elector.idleFor(), NANOSECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void heard(Stored news) {
    elector.heard(news);
    wakeUps.release();
    changeListeners.forEach(Runnable::run);
  }

  private void make(StoreCall call) {
    try {
      LeaderRecord next = call.next();
      (next == null ? Optional.of(store.read()) : store.replace(call.expected(), next))
          .ifPresentOrElse(current -> elector.answered(call, current), elector::conflicted);
      if (!failure.isEmpty()) {
        LOG.log(INFO, "The election's store answers again");
      }
      failure = "";
    } catch (StoreException e) {
      if (failure.isEmpty()) {
        LOG.log(WARNING, "The election's store failed: " + e.getMessage());
      }
      failure = String.valueOf(e.getMessage());
      elector.failed();
    }
  }

  private void announce() {
    Leadership current = leadership().orElse(null);
    if (current != announced) {
      if (announced != null) {
        LOG.log(INFO, "No longer leading term " + announced.term());
      }
      if (current != null) {
        LOG.log(INFO, "Won term " + current.term());
        // A slow listener must not hold up renewals.
        winListeners.forEach(listener -> new Thread(listener, "campaign-won").start());
      }
      announced = current;
    }
    changeListeners.forEach(Runnable::run);
  }

  /** Ends any leadership, then releases the lease so that a standby can take it at once. */
  @Override
  public void close() {
    elector.retire();
    closing = true;
    wakeUps.release();
    try {
      driver.join(LONGEST_RELEASE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    closed = true;
    driver.interrupt();
  }
}
