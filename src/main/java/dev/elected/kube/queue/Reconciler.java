package dev.elected.kube.queue;

import dev.elected.kube.ResourceId;
import java.time.Duration;
import java.util.Optional;

/** The work on one kind of resource. */
public interface Reconciler {
  /**
   * One pass, also over a resource that is gone. Returns when to look again if no event comes
   * first. One that throws is tried again, with a back-off.
   */
  Optional<Duration> reconcile(ResourceId id);

  /** The least time from one {@link Priority#RECHECK} to the next, over all resources. */
  default Duration betweenRechecks() {
    return Duration.ofMillis(10);
  }

  /** Judged from memory, on the thread that asks for the pass. */
  default Priority priorityOf(ResourceId id) {
    return Priority.NORMAL;
  }
}
