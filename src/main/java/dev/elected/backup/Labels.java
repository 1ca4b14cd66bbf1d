package dev.elected.backup;

import dev.elected.api.ClusterLabels;
import java.util.Map;

/** The labels by which backups, their Jobs and their clusters find each other. */
final class Labels {

  /** The UID of the cluster whose schedule made a backup, and may prune it. */
  static final String SCHEDULED_BY = "elected.dev/scheduled-by";

  /** The UID of the backup that a Job takes. */
  static final String TAKES = "elected.dev/takes";

  /** The UID of the backup that a Job erases. */
  static final String ERASES = "elected.dev/erases";

  private Labels() {}

  static Map<String, String> ofMembers(String cluster) {
    return Map.of(ClusterLabels.CLUSTER, cluster, ClusterLabels.MANAGED_BY, ClusterLabels.OPERATOR);
  }
}
