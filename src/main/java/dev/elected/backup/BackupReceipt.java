package dev.elected.backup;

import dev.elected.api.backup.BackupDestination;
import dev.elected.api.backup.BackupStatus;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.backup.pods.BackupDirectory;
import dev.elected.support.Json;
import dev.elected.support.StoredFormat;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A finished backup's status, in an annotation, because tools such as Velero restore a resource
 * without its status. Anyone can write one, so it counts only for the backup's own directory.
 *
 * @param name the backup's, which tells a restored resource from a copy under a new name
 * @param clusterId of the data whose schedule made it; empty if none did
 */
record BackupReceipt(int format, String name, String clusterId, BackupStatus status) {
  static final String ANNOTATION = "elected.dev/receipt";

  private static final StoredFormat<BackupReceipt> FORMAT =
      new StoredFormat<>(BackupReceipt.class, List.of());

  static BackupReceipt of(ElectedBackup backup, String clusterId) {
    return new BackupReceipt(
        FORMAT.version(), backup.getMetadata().getName(), clusterId, backup.getStatus());
  }

  /** Whether the resource says that it has run before, in words that can be read or not. */
  static boolean hasRunBefore(ElectedBackup backup) {
    boolean annotated = backup.getMetadata().getAnnotations().containsKey(ANNOTATION);
    boolean renamed =
        read(backup)
            .filter(other -> !backup.getMetadata().getName().equals(other.name))
            .isPresent();
    return !renamed
        && (annotated || backup.getMetadata().getLabels().containsKey("velero.io/restore-name"));
  }

  static Optional<BackupReceipt> on(ElectedBackup backup) {
    return read(backup)
        .filter(receipt -> backup.getMetadata().getName().equals(receipt.name))
        .filter(receipt -> receipt.status != null && receipt.status.completionTime() != null)
        .filter(
            receipt -> {
              BackupDestination location = receipt.status.location();
              return location == null || BackupDirectory.isOfSameName(backup, location);
            });
  }

  private static Optional<BackupReceipt> read(ElectedBackup backup) {
    try {
      String text = backup.getMetadata().getAnnotations().getOrDefault(ANNOTATION, "{}");
      return Optional.of(FORMAT.read(text, Json.MAPPER, IOException::new));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }
}
