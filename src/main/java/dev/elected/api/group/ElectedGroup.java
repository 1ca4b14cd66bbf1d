package dev.elected.api.group;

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

/** One sticky leader among any set of pods. */
@Group("elected.dev")
@Version("v1")
@ShortNames("eg")
@JsonClassDescription(
    "Leader election for any set of pods. The leader stays as long as it is healthy.")
@ValidationRule(
    value = "self.metadata.name.matches('^[a-z]([-a-z0-9]{0,54}[a-z0-9])?$')",
    message =
        "the name must be at most 56 lower-case letters, digits and hyphens, and start with a"
            + " letter, since NAME-leader is a Service")
@AdditionalPrinterColumn(name = "Mode", jsonPath = ".spec.mode")
@AdditionalPrinterColumn(name = "Leader", jsonPath = ".status.leader.podName")
@AdditionalPrinterColumn(
    name = "Term",
    jsonPath = ".status.term",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(
    name = "State",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public class ElectedGroup extends CustomResource<ElectedGroupSpec, ElectedGroupStatus>
    implements Namespaced {
  @Override
  @Required
  @JsonPropertyDescription("The desired state of the election.")
  public ElectedGroupSpec getSpec() {
    return super.getSpec();
  }

  @Override
  @Default("{\"observedGeneration\": -1}")
  @JsonPropertyDescription("The group as it was last observed.")
  public ElectedGroupStatus getStatus() {
    return requireNonNullElse(super.getStatus(), ElectedGroupStatus.NONE);
  }
}
