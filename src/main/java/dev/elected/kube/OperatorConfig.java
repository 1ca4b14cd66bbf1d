package dev.elected.kube;

import io.smallrye.config.ConfigMapping;
import java.util.List;
import java.util.Optional;

/** What the chart tells the operator about its own installation. */
@ConfigMapping(prefix = "elected")
public interface OperatorConfig {
  String namespace();

  String podName();

  /** The Lease for which the replicas compete. */
  String lease();

  /** The operator's own, which its Jobs run. */
  String image();

  /** The names of the Secrets with which that is pulled. */
  Optional<List<String>> imagePullSecrets();

  /** Replaces the registry of the engines' images. */
  Optional<String> registry();

  /** The DNS domain of the Kubernetes cluster, where this pod's search path does not show it. */
  Optional<String> clusterDomain();

  /** Absent for all. */
  Optional<List<String>> namespaces();

  /** The label selector of the clusters and groups that this release manages. */
  Optional<String> selector();

  /** The namespaces from which members' metrics may be read by default. */
  Optional<List<String>> monitoringNamespaces();
}
