package dev.elected.api.cluster;

import java.util.Map;

/** The labels that a cluster's reconciler and its backups must agree on. */
public final class ClusterLabels {
  /** Of a scheduled backup, and of the cluster's own objects. On a pod it means a member. */
  public static final String CLUSTER = "elected.dev/cluster";

  /** The cluster that a Job's pod works for. */
  public static final String HELPER_OF = "elected.dev/helper-of";

  public static final String SLICE_MANAGER = "endpointslice.kubernetes.io/managed-by";
  public static final String MANAGED_BY = "app.kubernetes.io/managed-by";
  public static final String OPERATOR = "elected";

  private ClusterLabels() {}

  /** What selects that cluster's members and other objects. */
  public static Map<String, String> of(String cluster) {
    return Map.of(CLUSTER, cluster, MANAGED_BY, OPERATOR);
  }
}
