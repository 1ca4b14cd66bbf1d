package dev.elected.api.backup;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.elected.api.LocalRef;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** The data with which a new cluster is founded. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "has(self.backupRef) != has(self.location)",
    message = "must have exactly one of backupRef and location")
public record RestoreSource(
    @JsonPropertyDescription("A complete ElectedBackup.") @Nullable LocalRef backupRef,
    @JsonPropertyDescription(
            "A backup's directory, as in its status.location; or an etcd snapshot file, or a ZooKeeper data directory.")
        @Nullable BackupDestination location) {

  public static RestoreSource at(BackupDestination location) {
    return new RestoreSource(null, location);
  }
}
