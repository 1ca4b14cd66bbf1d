package dev.elected.cluster.status;

import static java.util.Objects.requireNonNull;

import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.cluster.validate.ActionAnswers;
import dev.elected.kube.Kube;
import dev.elected.support.Clocks;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what one pass learns, and writes it as status, which holds the ledger. Each write carries
 * the version that the pass read or last wrote, so a pass that has been overtaken fails here.
 */
public final class StatusPublisher {
  private final Kube kube;
  private final ProgressWatchdog watchdog;
  private final ClusterEvents events;
  private final Clocks clocks;
  private ElectedCluster resource;
  private Optional<ObservedCluster> observed = Optional.empty();
  private @Nullable ActionAnswers stored;
  private @Nullable ActionAnswers draft;
  private @Nullable Supplier<ClusterConditions> conditions;

  public StatusPublisher(
      Kube kube,
      ProgressWatchdog watchdog,
      ClusterEvents events,
      Clocks clocks,
      ElectedCluster resource) {
    this.kube = kube;
    this.watchdog = watchdog;
    this.events = events;
    this.clocks = clocks;
    this.resource = resource;
  }

  public void observed(ObservedCluster found) {
    observed = Optional.of(found);
    stored = new ActionAnswers(found.record(), resource.getStatus().actions());
    draft = stored;
  }

  /** The conditions are asked for at each write, since failures come to light in between. */
  public void planned(ActionAnswers content, Supplier<ClusterConditions> current) {
    draft = content;
    conditions = current;
  }

  /** What the next write stores. */
  public void draft(ClusterRecord record) {
    draft = new ActionAnswers(record, requireNonNull(draft).answers());
  }

  /** The pass ended early. Only what was observed, and what is stored already, still holds. */
  public void failed(RuntimeException failure) {
    draft = stored;
    ClusterConditions early = ClusterConditions.of(failure);
    conditions =
        () -> observed.map(found -> ConditionsBuilder.withoutPlan(found, early)).orElse(early);
  }

  public ClusterStatus published() {
    return resource.getStatus();
  }

  /** Writes nothing if status is as it should be. */
  public void write() {
    Instant now = observed.map(found -> found.snapshot().now()).orElseGet(clocks::now);
    ClusterConditions checked = watchdog.check(resource, requireNonNull(conditions).get(), now);
    ClusterStatus before = resource.getStatus();
    ClusterStatus status =
        observed.isPresent()
            ? ClusterStatusBuilder.of(observed.get(), resource, requireNonNull(draft), checked)
            : ClusterStatusBuilder.unobserved(resource, checked, now);
    if (!status.equals(before)) {
      resource = kube.updateStatus(resource, status);
      events.changes(before, status);
    }
    stored = draft;
  }
}
