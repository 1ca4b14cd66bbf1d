package dev.elected.backup;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.LocalRef;
import dev.elected.api.backup.BackupPhase;
import dev.elected.api.backup.BackupSchedule;
import dev.elected.api.backup.BackupSpec;
import dev.elected.api.backup.BackupSummary;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.backup.pods.BackupLabels;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster's schedule asks for. No I/O.
 *
 * @param made the backups that this schedule has made and that still exist
 */
record SchedulePolicy(BackupSchedule schedule, List<ElectedBackup> made) {
  private static final int FAILURES_KEPT = 3;
  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmm").withZone(ZoneOffset.UTC);

  /**
   * The backup to create. Of several times that were missed only the latest is made up for, and
   * none begins while another runs. Its name follows from its time, so it cannot be made twice.
   *
   * @param summary remembers a backup that has since been deleted
   */
  Optional<ElectedBackup> due(ObjectMeta cluster, @Nullable BackupSummary summary, Instant now) {
    Instant covered =
        Stream.concat(
                Stream.of(
                    cluster.getCreationTimestamp(),
                    summary == null ? null : summary.lastScheduleTime()),
                made.stream().map(backup -> backup.getMetadata().getCreationTimestamp()))
            .filter(Objects::nonNull)
            .map(Instant::parse)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return new CronSchedule(schedule)
        .latest(now)
        .filter(time -> time.isAfter(covered) && !busy())
        .map(time -> backup(cluster, time));
  }

  /**
   * Whether a backup with the schedule's label is one that it would have made at that moment.
   * Anyone can set the label, but there is only one such name for each time.
   */
  boolean isOwn(ObjectMeta cluster, ElectedBackup backup) {
    Instant created = Instant.parse(backup.getMetadata().getCreationTimestamp());
    BackupSpec spec = backup.getSpec();
    // The API server's clock may be behind the operator's.
    return Stream.of(created, created.plusSeconds(59))
        .flatMap(moment -> new CronSchedule(schedule).latest(moment).stream())
        .map(time -> backup(cluster, time))
        .anyMatch(
            own ->
                own.getMetadata().getName().equals(backup.getMetadata().getName())
                    && own.getSpec().clusterRef().equals(spec.clusterRef())
                    && own.getSpec().destination().equals(spec.destination()));
  }

  boolean busy() {
    return made.stream().anyMatch(backup -> backup.getStatus().completionTime() == null);
  }

  /** Only a complete backup pushes a complete one out, so failures never cost a good one. */
  List<ElectedBackup> expired() {
    Stream<ElectedBackup> begun =
        made.stream().filter(backup -> backup.getStatus().is(BackupPhase.PRUNING));
    return Stream.of(
            begun,
            beyond(schedule.keep(), BackupPhase.COMPLETE),
            beyond(FAILURES_KEPT, BackupPhase.FAILED))
        .flatMap(some -> some)
        .toList();
  }

  private Stream<ElectedBackup> beyond(int newest, BackupPhase phase) {
    return made.stream()
        .filter(backup -> backup.getStatus().is(phase))
        .sorted(Comparator.comparing(SchedulePolicy::begun).reversed())
        .skip(newest);
  }

  /** A restore gives every resource a new time of creation. */
  private static String begun(ElectedBackup backup) {
    return requireNonNullElse(
        backup.getStatus().startTime(), backup.getMetadata().getCreationTimestamp());
  }

  /** It has no owner, so that it outlives the cluster. */
  private ElectedBackup backup(ObjectMeta cluster, Instant time) {
    var backup = new ElectedBackup();
    backup.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(cluster.getNamespace())
            .withName(cluster.getName() + "-" + MINUTE.format(time))
            .addToLabels(ClusterLabels.CLUSTER, cluster.getName())
            .addToLabels(BackupLabels.SCHEDULED_BY, cluster.getUid())
            .build());
    backup.setSpec(
        new BackupSpec(
            new LocalRef(cluster.getName()), schedule.destination(), schedule.timeoutSeconds()));
    return backup;
  }
}
