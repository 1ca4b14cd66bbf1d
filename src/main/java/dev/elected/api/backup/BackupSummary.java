package dev.elected.api.backup;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a cluster's scheduled backups went. It outlasts the backups that it names. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record BackupSummary(
    @JsonPropertyDescription("When the schedule last created an ElectedBackup.")
        @Nullable String lastScheduleTime,
    @JsonPropertyDescription("The latest backup that completed.") @Nullable Entry lastSuccess,
    @JsonPropertyDescription("The latest backup that failed.") @Nullable Entry lastFailure) {
  private static final BackupSummary NONE = new BackupSummary(null, null, null);

  /** One finished backup. */
  public record Entry(
      @JsonPropertyDescription("The ElectedBackup's name.") String name,
      @JsonPropertyDescription("When it finished.") String completionTime,
      @JsonPropertyDescription("Where it lies, or why it failed.") String message) {}

  /** Null while there is nothing to say. Times are whole seconds in UTC, so they sort as text. */
  public static @Nullable BackupSummary of(
      List<ElectedBackup> labelled, @Nullable BackupSummary before) {
    List<ElectedBackup> ofOneCluster =
        labelled.stream().filter(backup -> backup.getStatus().scheduledBy() != null).toList();
    BackupSummary known = requireNonNullElse(before, NONE);
    BackupSummary summary =
        new BackupSummary(
            Stream.concat(
                    Stream.ofNullable(known.lastScheduleTime),
                    ofOneCluster.stream()
                        .map(backup -> backup.getMetadata().getCreationTimestamp()))
                .max(Comparator.naturalOrder())
                .orElse(null),
            latest(ofOneCluster, BackupPhase.COMPLETE, known.lastSuccess),
            latest(ofOneCluster, BackupPhase.FAILED, known.lastFailure));
    return summary.equals(NONE) ? null : summary;
  }

  private static @Nullable Entry latest(
      List<ElectedBackup> backups, BackupPhase phase, @Nullable Entry before) {
    Stream<Entry> entries =
        backups.stream().filter(backup -> backup.getStatus().is(phase)).map(BackupSummary::entry);
    return Stream.concat(Stream.ofNullable(before), entries)
        .max(Comparator.comparing(Entry::completionTime).thenComparing(Entry::name))
        .orElse(null);
  }

  private static Entry entry(ElectedBackup backup) {
    BackupStatus status = backup.getStatus();
    return new Entry(
        backup.getMetadata().getName(),
        requireNonNullElse(status.completionTime(), ""),
        status.message());
  }
}
