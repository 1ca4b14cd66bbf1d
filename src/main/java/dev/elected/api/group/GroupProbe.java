package dev.elected.api.group;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

/** A health check of a group's pods. Its period and time-out follow from the lease. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "[has(self.httpGet), has(self.tcpSocket), has(self.grpc)].exists_one(given, given)",
    message = "a probe is exactly one of httpGet, tcpSocket and grpc")
public record GroupProbe(
    @JsonPropertyDescription("Passes on a status from 200 to 399.") @Nullable GroupEndpoint httpGet,
    @JsonPropertyDescription("Passes when a connection is accepted.") @Nullable Tcp tcpSocket,
    @JsonPropertyDescription("Passes when the gRPC health service says SERVING.")
        @Nullable Grpc grpc) {

  /** A TCP port. */
  public record Tcp(
      @Required
          @ValidationRule(value = GroupEndpoint.PORT_RULE, message = GroupEndpoint.PORT_MESSAGE)
          @JsonPropertyDescription("A number, or the name of a container's port.")
          IntOrString port) {}

  /** A plaintext gRPC health service. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Grpc(
      @Required @Min(1) @Max(65535) @JsonPropertyDescription("The port.") int port,
      @Pattern("^[ -~]{0,127}$")
          @JsonPropertyDescription("The service to ask about. Default: the whole server.")
          @Nullable String service) {}
}
