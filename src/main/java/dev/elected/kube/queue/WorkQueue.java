package dev.elected.kube.queue;

import static java.util.Objects.requireNonNull;

import dev.elected.api.Conditions;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.ResourceId;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The passes that are due for one kind. A resource has one at a time, and any number of events
 * during it call for one more.
 */
public final class WorkQueue {
  private static final Logger LOG = Logger.getLogger(WorkQueue.class);
  private static final Duration FIRST_RETRY = Duration.ofMillis(250);

  private final String kind;
  private final Duration longestRetry;
  private final Reconciler reconciler;
  private final Dispatcher dispatcher;
  private final Map<Priority, Lane> lanes;
  private final Map<ResourceId, Pending> byId = new HashMap<>();

  /** A resource whose pass waits, runs or is scheduled. Its fields are guarded by the queue. */
  private final class Pending {
    final Lane.Pass pass;
    @Nullable Priority dispatched;
    @Nullable Priority again;
    @Nullable Future<?> scheduled;
    boolean running;
    Duration retry = FIRST_RETRY;

    Pending(ResourceId id) {
      pass = new Lane.Pass(new Lane.Flow(kind, id.namespace()), () -> run(id, this));
    }
  }

  WorkQueue(
      String kind,
      Duration longestRetry,
      Reconciler reconciler,
      Dispatcher dispatcher,
      Map<Priority, Lane> lanes) {
    this.kind = kind;
    this.longestRetry = longestRetry;
    this.reconciler = reconciler;
    this.dispatcher = dispatcher;
    this.lanes = lanes;
  }

  public void add(ResourceId id) {
    add(id, reconciler.priorityOf(id));
  }

  public void addAll(List<? extends HasMetadata> resources) {
    resources.forEach(resource -> add(ResourceId.of(resource)));
  }

  private synchronized void add(ResourceId id, Priority priority) {
    Pending pending = byId.computeIfAbsent(id, Pending::new);
    Priority before = pending.dispatched;
    if (pending.running) {
      pending.again =
          pending.again == null || priority.compareTo(pending.again) < 0 ? priority : pending.again;
    } else if (before == null
        || (priority.compareTo(before) < 0 && dispatcher.remove(lane(before), pending.pass))) {
      pending.dispatched = priority;
      dispatcher.add(lane(priority), pending.pass);
    }
  }

  private void run(ResourceId id, Pending pending) {
    begin(pending);
    Optional<Duration> next = Optional.of(pending.retry);
    Duration retry = Collections.min(List.of(pending.retry.multipliedBy(2), longestRetry));
    try {
      next = reconciler.reconcile(id);
      retry = FIRST_RETRY;
    } catch (RuntimeException failure) {
      if (!KubeErrors.isExpected(failure)) {
        LOG.errorf(failure, "%s: a pass failed", id);
      } else if (!KubeErrors.raced(failure)) {
        LOG.warnf("%s: %s", id, Conditions.oneLine(KubeErrors.causeOf(failure)));
      }
    } finally {
      end(id, pending, next, retry);
    }
  }

  private synchronized void begin(Pending pending) {
    pending.running = true;
    pending.dispatched = null;
    Optional.ofNullable(pending.scheduled).ifPresent(later -> later.cancel(false));
    pending.scheduled = null;
  }

  private synchronized void end(
      ResourceId id, Pending pending, Optional<Duration> next, Duration retry) {
    Priority again = pending.again;
    pending.running = false;
    pending.again = null;
    pending.retry = retry;
    next.ifPresent(
        delay ->
            pending.scheduled = dispatcher.after(delay, () -> add(id, priorityAfter(id, delay))));
    if (again != null) {
      add(id, again);
    } else if (next.isEmpty()) {
      byId.remove(id);
    }
  }

  /** Looking again at a resource that stays leaderless is no failover. A quick second try is. */
  private Priority priorityAfter(ResourceId id, Duration delay) {
    return delay.compareTo(FIRST_RETRY) > 0 ? Priority.RECHECK : reconciler.priorityOf(id);
  }

  private Lane lane(Priority priority) {
    return requireNonNull(lanes.get(priority));
  }
}
