package dev.elected.kube;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/**
 * Says when the operator takes on no more. It goes by what the last full collection left, so a
 * burst of garbage refuses nothing. The rest of the heap is for the work on what it has.
 */
@Singleton
public final class MemoryBudget {
  private static final Logger LOG = Logger.getLogger(MemoryBudget.class);
  private static final double SHARE_OF_HEAP = 0.6;
  private static final Duration BETWEEN_COLLECTIONS = Duration.ofSeconds(25);
  private static final String FULL =
      "The operator has no memory for more clusters and groups, and serves those that it has."
          + " Raise resources.limits.memory in its chart, or split the fleet over releases.";

  private final MemoryPoolMXBean oldGeneration =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .findFirst()
          .orElseThrow();
  private final AtomicBoolean wasFull = new AtomicBoolean();
  private long collectedAt = System.nanoTime();

  /** From 1 on, it is full. */
  public double usedShare() {
    double share =
        oldGeneration.getCollectionUsage().getUsed()
            / (SHARE_OF_HEAP * Runtime.getRuntime().maxMemory());
    if (!wasFull.getAndSet(share >= 1) && share >= 1) {
      LOG.warn(FULL);
    }
    return share;
  }

  /** For a resource that has never been served. */
  public synchronized Optional<Refusal> refusal() {
    // Nothing else would show soon that others have been deleted.
    if (usedShare() >= 1 && System.nanoTime() - collectedAt > BETWEEN_COLLECTIONS.toNanos()) {
      System.gc();
      collectedAt = System.nanoTime();
    }
    return usedShare() < 1
        ? Optional.empty()
        : Optional.of(new Refusal(Reason.OPERATOR_FULL, FULL));
  }
}
