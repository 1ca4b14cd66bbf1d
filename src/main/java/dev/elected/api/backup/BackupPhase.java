package dev.elected.api.backup;

import dev.elected.api.ApiName;

/** What an {@link ElectedBackup} has in {@code status.state}. */
public enum BackupPhase implements ApiName {
  PENDING,
  RUNNING,
  COMPLETE,
  FAILED,
  PRUNING
}
