package dev.elected.api.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cluster's NetworkPolicy, which keeps the ports between members to the members. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NetworkAccess(
    @Default("true")
        @JsonPropertyDescription(
            "Whether the operator creates a NetworkPolicy. Without one, anyone may reach every port.")
        boolean enabled,
    @Size(max = 32)
        @JsonPropertyDescription(
            "Who may reach the client and metrics ports, besides the operator and backups. If absent, the pods of this namespace; or nobody, if another NetworkPolicy selects the members.")
        @Nullable List<Client> clients) {

  public static final NetworkAccess DEFAULT = new NetworkAccess(true, null);

  /** Pods, or addresses. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @ValidationRule(
      value = "has(self.cidr) != (has(self.podLabels) || has(self.namespaceLabels))",
      message = "a client is either a cidr, or podLabels and namespaceLabels")
  public record Client(
      @JsonPropertyDescription("Pods with these labels; any pod if absent.")
          @Nullable Map<String, String> podLabels,
      @JsonPropertyDescription("In namespaces with these labels; in this namespace if absent.")
          @Nullable Map<String, String> namespaceLabels,
      @Pattern("^[0-9A-Fa-f:.]+/[0-9]{1,3}$")
          @JsonPropertyDescription("A range of addresses, such as 10.0.0.0/8.")
          @Nullable String cidr) {}
}
