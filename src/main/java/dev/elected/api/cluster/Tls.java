package dev.elected.api.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.elected.api.LocalRef;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a cluster's connections are encrypted, and who may make them. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "self.caLifetimeSeconds >= 2 * self.certificateLifetimeSeconds",
    message = "must be at least twice certificateLifetimeSeconds",
    fieldPath = ".caLifetimeSeconds")
public record Tls(
    @JsonPropertyDescription(
            "A Secret with a CA's tls.crt and tls.key, which signs the certificates that clients see and use. If absent, the operator makes a CA for this cluster.")
        @Nullable LocalRef caSecretRef,
    @Default("Required")
        @Pattern("^(Required|None)$")
        @JsonPropertyDescription("Required or None: whether a client must show a certificate.")
        String clientAuth,
    @Default("Deny")
        @Pattern("^(Deny|Allow)$")
        @JsonPropertyDescription(
            "Deny or Allow: whether the client port also takes plaintext, from anyone.")
        String plaintext,
    @Size(max = 32)
        @JsonPropertyDescription(
            "Further names for the servers' certificate, such as a load balancer's.")
        @Nullable List<String> dnsNames,
    @Default("31536000")
        @Min(60)
        @Max(315360000)
        @JsonPropertyDescription(
            "How long a certificate is valid. After two thirds of that it is renewed, and the members restart in turn.")
        long certificateLifetimeSeconds,
    @Default("630720000")
        @Min(120)
        @Max(1576800000)
        @JsonPropertyDescription("How long a CA that the operator makes is valid.")
        long caLifetimeSeconds) {

  /**
   * What {@code spec.auth} brings by itself: members show certificates, and clients need no TLS.
   */
  public static final Tls BETWEEN_MEMBERS =
      new Tls(null, "None", "Allow", null, 31_536_000, 630_720_000);
}
