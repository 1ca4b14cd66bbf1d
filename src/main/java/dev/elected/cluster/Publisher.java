package dev.elected.cluster;

import dev.elected.kube.Kube;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import static java.util.Objects.requireNonNull;
import dev.elected.api.ClusterStatus;
import dev.elected.api.ElectedCluster;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * Gathers what one pass learns, and writes it as status, which holds the ledger. Each write carries
 * the version that the pass read or last wrote, so a pass that has been overtaken fails here.
 */
final class Publisher {
  private final Kube kube;
  private final Watchdog watchdog;
  private final Journal journal;
  private final Time time;
  private ElectedCluster resource;
  private Optional<Look> look = Optional.empty();
  private @Nullable Actions stored;
  private @Nullable Actions draft;
  private @Nullable Supplier<Verdict> verdict;

  Publisher(Kube kube, Watchdog watchdog, Journal journal, Time time, ElectedCluster resource) {
    this.kube = kube;
    this.watchdog = watchdog;
    this.journal = journal;
    this.time = time;
    this.resource = resource;
  }

  void observed(Look found) {
    look = Optional.of(found);
    stored = new Actions(found.record(), resource.getStatus().actions());
    draft = stored;
  }

  /** The verdict is asked for at each write, since failures come to light in between. */
  void planned(Actions content, Supplier<Verdict> current) {
    draft = content;
    verdict = current;
  }

  /** What the next write stores. */
  void draft(ClusterRecord record) {
    draft = new Actions(record, requireNonNull(draft).answers());
  }

  /** The pass ended early. Only what was observed, and what is stored already, still holds. */
  void failed(RuntimeException failure) {
    draft = stored;
    Verdict early = Verdict.of(failure);
    verdict = () -> look.map(found -> new Assessment(found, found.seen()).withHealth(early, found.record(), Optional.empty())).orElse(early);
  }

  ClusterStatus published() {
    return resource.getStatus();
  }

  /** Writes nothing if status is as it should be. */
  void write() {
    Instant now = look.map(found -> found.subject().now()).orElseGet(time::now);
    Verdict checked = watchdog.check(resource, requireNonNull(verdict).get(), now);
    ClusterStatus before = resource.getStatus();
    ClusterStatus status =
        look.map(found -> StatusReport.of(found.subject(), resource, requireNonNull(draft), Roles.in(found.seen()), checked))
            .orElseGet(() -> StatusReport.unobserved(resource, checked, now));
    if (!status.equals(before)) {
      resource = kube.updateStatus(resource, status);
      journal.changes(before, status);
    }
    stored = draft;
  }
}
