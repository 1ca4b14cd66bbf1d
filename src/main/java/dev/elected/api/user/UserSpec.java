package dev.elected.api.user;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.elected.api.LocalRef;
import dev.elected.api.cluster.Auth;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** What a user asks of an {@link ElectedUser}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "self.login == 'Password' || !has(self.passwordSecretRef)",
    message = "is only for login: Password",
    fieldPath = ".passwordSecretRef")
public record UserSpec(
    @Required @JsonPropertyDescription("The ElectedCluster, which must have spec.auth.")
        NamespacedRef clusterRef,
    @Default("Password")
        @Pattern("^(Password|Certificate)$")
        @JsonPropertyDescription(
            "Password or Certificate. A certificate needs the cluster's spec.tls, with clientAuth: Required.")
        String login,
    @Default("ReadWrite")
        @Pattern("^(ReadWrite|Read)$")
        @JsonPropertyDescription("ReadWrite or Read.")
        String access,
    @Size(max = 512)
        @JsonPropertyDescription(
            "The etcd prefix or ZooKeeper chroot, outside which the user can do nothing; /NAMESPACE/NAME if absent. Only a user in the cluster's namespace may leave /NAMESPACE/. A change moves no data.")
        @Nullable String path,
    @Size(max = 128)
        @Pattern("^[A-Za-z0-9][-._A-Za-z0-9]*$")
        @JsonPropertyDescription(
            "NAMESPACE.NAME if absent. Only a user in the cluster's namespace may choose another.")
        @Nullable String username,
    @JsonPropertyDescription("The password. If absent, it is generated.")
        Auth.@Nullable SecretKey passwordSecretRef) {

  /** A cluster in any namespace. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record NamespacedRef(
      @Required @Size(max = 253) @Pattern(LocalRef.NAME) @JsonPropertyDescription("Its name.")
          String name,
      @Size(max = 63)
          @Pattern("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$")
          @JsonPropertyDescription("Its namespace; this one if absent.")
          @Nullable String namespace) {}

  public boolean usesCertificate() {
    return login.equals("Certificate");
  }
}
