package dev.elected.api.user;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.Labels;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** One application's login to a cluster. */
@Group("elected.dev")
@Version("v1")
@ShortNames("eu")
@Labels("servicebinding.io/provisioned-service=true")
@JsonClassDescription(
    "A login to an ElectedCluster, with a path of its own. Deleting it revokes the login and keeps the data.")
@ValidationRule(
    value = "size(self.metadata.name) <= 63",
    message = "the name must be at most 63 characters, since it labels the Secret")
@AdditionalPrinterColumn(name = "Cluster", jsonPath = ".spec.clusterRef.name")
@AdditionalPrinterColumn(name = "Path", jsonPath = ".status.path")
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
public class ElectedUser extends CustomResource<UserSpec, UserStatus> implements Namespaced {
  /** The label of its Secret. */
  public static final String LABEL = "elected.dev/user";

  @Override
  @Required
  @JsonPropertyDescription("The login, and what it may do.")
  public UserSpec getSpec() {
    return super.getSpec();
  }

  @Override
  @Default("{\"observedGeneration\": -1}")
  @JsonPropertyDescription("Whether the login works, and where it is.")
  public UserStatus getStatus() {
    return requireNonNullElse(super.getStatus(), UserStatus.NONE);
  }
}
