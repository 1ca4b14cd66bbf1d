package dev.elected.api.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** The custom resource. Its name's rules are those of the objects that are named after it. */
@Group("elected.dev")
@Version("v1")
@ShortNames("ec")
@JsonClassDescription(
    "A ZooKeeper, etcd or Kudu master cluster that can be resized while it serves.")
@ValidationRule(
    value = "self.metadata.name.matches('^[a-z][-a-z0-9]*$')",
    message =
        "metadata.name must start with a letter and hold no dot, because Services are named after it")
@ValidationRule(
    value = "self.metadata.name.size() <= 52",
    message =
        "metadata.name must be at most 52 characters, because a StatefulSet is named after it")
@ValidationRule(
    value = "!self.metadata.name.matches('-([0-9]+|leader)$')",
    message =
        "metadata.name must not end in -<digits> or -leader, because another cluster's Services have such names")
@ValidationRule(
    value =
        "has(self.spec.migrateFrom) || !has(oldSelf.spec.migrateFrom) || !has(oldSelf.status.migration) || oldSelf.status.migration.phase == 'Complete'",
    message =
        "spec.migrateFrom must stay until status.migration.phase is Complete. Before the cut-over, delete this resource to give up")
@AdditionalPrinterColumn(name = "Engine", jsonPath = ".spec.engine")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.ready")
@AdditionalPrinterColumn(name = "Leader", jsonPath = ".status.leader.podName")
@AdditionalPrinterColumn(
    name = "Term",
    jsonPath = ".status.term",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public class ElectedCluster extends CustomResource<ClusterSpec, ClusterStatus>
    implements Namespaced {
  @Override
  @Required
  @JsonPropertyDescription("The desired state of the cluster.")
  public ClusterSpec getSpec() {
    return super.getSpec();
  }

  @Override
  @Default("{\"observedGeneration\": -1}")
  @JsonPropertyDescription("The cluster as it was last observed.")
  public ClusterStatus getStatus() {
    return requireNonNullElse(super.getStatus(), ClusterStatus.NONE);
  }
}
