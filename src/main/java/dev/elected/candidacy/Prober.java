package dev.elected.candidacy;

import dev.elected.support.Threads;
import dev.elected.support.Ticks;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Probes a group's pods in rounds, five to a lease, so that three failures and their time-outs fit
 * in one. While all is well, only the leader is probed in every round.
 */
public final class Prober implements AutoCloseable {
  private static final int ROUNDS_PER_LEASE = 5;
  private static final Duration LONGEST_PERIOD = Duration.ofSeconds(10);

  private final BiFunction<GroupPod, Duration, CallResult> probe;
  private final Runnable changed;
  private final BooleanSupplier crowded;
  private volatile ProbeResults probeResults = ProbeResults.NONE;
  private List<GroupPod> pods = List.of();
  private String leader = "";
  private Duration period = Duration.ZERO;
  private long rounds;
  private boolean running;
  private boolean hurried;
  private @Nullable Future<?> next;

  /**
   * The probe is given its time-out. {@code changed} is called when the checkup has changed. While
   * the process is {@code crowded} with groups, one in which all is well skips every second round;
   * three time-outs still fit in the lease.
   */
  public Prober(
      BiFunction<GroupPod, Duration, CallResult> probe, Runnable changed, BooleanSupplier crowded) {
    this.crowded = crowded;
    this.probe = probe;
    this.changed = changed;
  }

  public ProbeResults probeResults() {
    return probeResults;
  }

  /** Says whom to probe from now on. A pod that is new is probed at once. */
  public synchronized void probe(List<GroupPod> pods, String leader, Duration lease) {
    Duration fifth = lease.dividedBy(ROUNDS_PER_LEASE);
    this.pods = pods;
    this.leader = leader;
    this.period = fifth.compareTo(LONGEST_PERIOD) < 0 ? fifth : LONGEST_PERIOD;
    if (pods.isEmpty()) {
      probeResults = ProbeResults.NONE;
    } else if (!running && (next == null || (!coversAll() && next.cancel(false)))) {
      next = Threads.after(Duration.ZERO, this::round);
    }
  }

  /** Has every pod probed as soon as can be. */
  public synchronized void probeNow() {
    hurried = true;
    if (!running && next != null && next.cancel(false)) {
      next = Threads.after(Duration.ZERO, this::round);
    }
  }

  private void round() {
    long began = System.nanoTime();
    List<GroupPod> all;
    List<GroupPod> due;
    Duration timeout;
    synchronized (this) {
      running = true;
      all = pods;
      timeout = period;
      due = hurried ? pods : due();
      hurried = false;
    }
    Map<GroupPod, CallResult> findings = probeAtOnce(due, timeout);
    ProbeResults before = probeResults;
    synchronized (this) {
      probeResults = pods.isEmpty() ? ProbeResults.NONE : probeResults.after(all, findings);
      running = false;
      Duration wait =
          coversAll() && !hurried
              ? Duration.ofNanos(Ticks.next(began, betweenRounds()) - System.nanoTime())
              : Duration.ZERO;
      next = pods.isEmpty() ? null : Threads.after(wait, this::round);
    }
    if (!probeResults.equals(before)) {
      changed.run();
    }
  }

  /** The last one takes this thread, which in most rounds is the only one. */
  private Map<GroupPod, CallResult> probeAtOnce(List<GroupPod> due, Duration timeout) {
    Map<GroupPod, CompletableFuture<CallResult>> calls = new HashMap<>();
    for (GroupPod pod : due) {
      Executor thread = calls.size() == due.size() - 1 ? Runnable::run : Threads.CALLS;
      calls.put(pod, CompletableFuture.supplyAsync(() -> probe.apply(pod, timeout), thread));
    }
    Map<GroupPod, CallResult> findings = new HashMap<>();
    calls.forEach(
        (pod, call) ->
            findings.put(pod, call.exceptionally(e -> CallResult.failed(e.toString())).join()));
    return findings;
  }

  private List<GroupPod> due() {
    List<GroupPod> leading = pods.stream().filter(pod -> pod.identity().equals(leader)).toList();

    return ++rounds % ROUNDS_PER_LEASE != 0 && allWell() && !leading.isEmpty() ? leading : pods;
  }

  synchronized Duration betweenRounds() {
    return allWell() && crowded.getAsBoolean() ? period.multipliedBy(2) : period;
  }

  private boolean allWell() {
    return pods.stream()
        .map(probeResults::of)
        .allMatch(health -> health.healthy() && health.last().passed());
  }

  private boolean coversAll() {
    return pods.stream().allMatch(probeResults::covers);
  }

  @Override
  public synchronized void close() {
    pods = List.of();
  }
}
