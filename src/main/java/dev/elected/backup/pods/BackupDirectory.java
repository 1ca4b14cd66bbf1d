package dev.elected.backup.pods;

import dev.elected.api.backup.BackupDestination;
import dev.elected.api.backup.ElectedBackup;
import java.util.Objects;
import java.util.regex.Pattern;

/** Where a backup lies: {@code NAMESPACE/CLUSTER/NAME-UID-ATTEMPT}, below its destination. */
public final class BackupDirectory {
  private BackupDirectory() {}

  /**
   * No two attempts share a directory, so a pod that lives on, on a node that was given up for
   * dead, cannot touch a backup that has completed since.
   */
  public static BackupDestination of(ElectedBackup backup, int failedAttempts) {
    return backup
        .getSpec()
        .destination()
        .resolve(
            "%s/%s-%s-%d"
                .formatted(
                    backup.getMetadata().getNamespace(),
                    stem(backup),
                    uid(backup),
                    failedAttempts + 1));
  }

  /** Whether a backup of that name and spec, in any namespace, could have written there. */
  public static boolean isOfSameName(ElectedBackup backup, BackupDestination location) {
    return matches(backup, location, "[-a-z0-9]+", "[0-9a-f]{8}");
  }

  /** Whether one of that name and spec wrote there in this namespace, before it was restored. */
  public static boolean isOfPredecessor(ElectedBackup backup, BackupDestination location) {
    return matches(
        backup,
        location,
        backup.getMetadata().getNamespace(),
        "(?!" + uid(backup) + ")[0-9a-f]{8}");
  }

  private static boolean matches(
      ElectedBackup backup, BackupDestination location, String namespace, String uid) {
    BackupDestination top = backup.getSpec().destination();
    return Objects.equals(top.s3(), location.s3())
        && Objects.equals(top.persistentVolumeClaim(), location.persistentVolumeClaim())
        && location
            .directory()
            .matches(
                "%s%s/%s-%s-\\d+"
                    .formatted(
                        Pattern.quote(top.directory().isEmpty() ? "" : top.directory() + "/"),
                        namespace,
                        Pattern.quote(stem(backup)),
                        uid));
  }

  private static String stem(ElectedBackup backup) {
    String name = backup.getMetadata().getName();
    return backup.getSpec().clusterRef().name()
        + "/"
        + name.substring(0, Math.min(name.length(), 200));
  }

  private static String uid(ElectedBackup backup) {
    return backup.getMetadata().getUid().substring(0, 8);
  }
}
