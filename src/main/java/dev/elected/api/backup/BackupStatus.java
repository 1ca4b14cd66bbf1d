package dev.elected.api.backup;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.elected.api.ConditionSchema;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far an {@link ElectedBackup} has come. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record BackupStatus(
    @Default("-1") @JsonPropertyDescription("The metadata.generation that this status describes.")
        long observedGeneration,
    @JsonPropertyDescription("One word: Pending, Running, Complete, Failed or Pruning.")
        @Nullable String state,
    @JsonPropertyDescription(
            "The backup's directory, in the form that spec.restoreFrom.location takes.")
        @Nullable BackupDestination location,
    @JsonPropertyDescription("The engine whose data it holds.") @Nullable String engine,
    @JsonPropertyDescription("The release that the cluster ran.") @Nullable String version,
    @JsonPropertyDescription("The size of the engine's files.") @Nullable Long sizeBytes,
    @JsonPropertyDescription("The SHA-256 of manifest.json, which holds that of each file.")
        @Nullable String checksum,
    @JsonPropertyDescription("etcd: the revision that the backup holds.") @Nullable Long revision,
    @JsonPropertyDescription("ZooKeeper: the last transaction that the backup holds, in hex.")
        @Nullable String zxid,
    @JsonPropertyDescription("When the first attempt began.") @Nullable String startTime,
    @JsonPropertyDescription("When it completed, or failed for good.")
        @Nullable String completionTime,
    @JsonPropertyDescription("How many attempts have failed.") int failedAttempts,
    @JsonPropertyDescription(
            "The UID of the ElectedCluster whose schedule made it, and deletes it in time.")
        @Nullable String scheduledBy,
    @JsonSetter(nulls = Nulls.AS_EMPTY)
        @SchemaFrom(type = ConditionSchema[].class)
        @JsonPropertyDescription(
            "Complete and Failed, and the same as Ready and Stalled for tools that read those. Each message says what happened or is awaited.")
        List<Condition> conditions)
    implements BackupStatusBuilder.With {

  static final BackupStatus NONE =
      new BackupStatus(
          -1, null, null, null, null, null, null, null, null, null, null, 0, null, List.of());

  public boolean is(BackupPhase phase) {
    return phase.title().equals(state);
  }

  public BackupStatus withoutSchedule() {
    return new BackupStatus(
        observedGeneration,
        state,
        location,
        engine,
        version,
        sizeBytes,
        checksum,
        revision,
        zxid,
        startTime,
        completionTime,
        failedAttempts,
        null,
        conditions);
  }

  /** What happened, or what is awaited. */
  public String message() {
    return conditions.stream().map(Condition::getMessage).findFirst().orElse("");
  }

  /** What to restore from; absent unless the backup is complete. */
  public Optional<RestoreSource> source() {
    return Optional.ofNullable(location)
        .filter(unused -> is(BackupPhase.COMPLETE))
        .map(RestoreSource::at);
  }
}
