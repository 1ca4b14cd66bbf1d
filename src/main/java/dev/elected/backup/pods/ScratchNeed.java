package dev.elected.backup.pods;

import dev.elected.api.backup.BackupStatus;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.kube.KubeReader;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a helper is expected to put in its scratch space. Too large a request would keep it off
 * every node, while too small a one matters only where the platform makes it the limit.
 *
 * @param bytes of one copy of the data
 */
public record ScratchNeed(int copies, long bytes) {
  public static final ScratchNeed NONE = new ScratchNeed(0, 0);

  private static final long UNKNOWN = 1L << 30;

  /** By the latest complete backup among those, with room for the data to have grown since. */
  public static ScratchNeed of(int copies, KubeReader kube, Predicate<ElectedBackup> which) {
    Optional<Long> latest =
        kube.list(ElectedBackup.class, Map.of()).stream()
            .filter(which)
            .map(ElectedBackup::getStatus)
            .filter(status -> status.sizeBytes() != null)
            .max(Comparator.comparing(status -> String.valueOf(status.completionTime())))
            .map(BackupStatus::sizeBytes);
    return new ScratchNeed(copies, latest.map(size -> size / 2 * 3).orElse(UNKNOWN));
  }

  public static Predicate<ElectedBackup> ofCluster(String name) {
    return backup -> backup.getSpec().clusterRef().name().equals(name);
  }

  /** As much as the server can hold. */
  public static ScratchNeed utmost(int copies) {
    return new ScratchNeed(copies, Long.MAX_VALUE);
  }
}
