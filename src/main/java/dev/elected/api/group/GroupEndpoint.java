package dev.elected.api.group;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;

/** An HTTP endpoint of a pod. It has no host: calls go only to the pod's own address. */
public record GroupEndpoint(
    @Default("/")
        @Size(max = 1024)
        @Pattern("^/([-A-Za-z0-9._~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})*$")
        @JsonPropertyDescription("The path and any query, percent-encoded.")
        String path,
    @Required
        @ValidationRule(value = PORT_RULE, message = PORT_MESSAGE)
        @JsonPropertyDescription("A number, or the name of a container's port.")
        IntOrString port,
    @Default("HTTP")
        @Pattern("^HTTPS?$")
        @JsonPropertyDescription("HTTP or HTTPS. As with a kubelet, no certificate is checked.")
        String scheme) {
  static final String PORT_RULE =
      "type(self) == string ? size(self) > 0 : self > 0 && self < 65536";
  static final String PORT_MESSAGE = "a port is a name, or a number from 1 to 65535";
}
