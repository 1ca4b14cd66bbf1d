package dev.elected.api.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.elected.api.LocalRef;
import dev.elected.api.group.GroupSelector;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Logins for clients, and certificates between members. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Auth(
    @JsonPropertyDescription(
            "The password of the user root. If absent, it is generated into the Secret NAME-root-user. A change restarts no member.")
        @Nullable SecretKey rootPasswordSecretRef,
    @Pattern("^(Deny|Allow)$")
        @JsonPropertyDescription(
            "Deny (the default) or Allow: whether ZooKeeper still serves clients that have no login, while they move over. A change causes a rolling restart.")
        @Nullable String anonymous,
    @JsonPropertyDescription(
            "Selects the other namespaces that may hold ElectedUsers, and admits them to the client port. None if absent, and all if empty.")
        @Nullable NamespaceSelector userNamespaces) {

  public boolean allowsAnonymous() {
    return "Allow".equals(anonymous);
  }

  /** One value of a Secret. */
  public record SecretKey(
      @Required
          @Size(max = 253)
          @Pattern(LocalRef.NAME)
          @JsonPropertyDescription("The Secret, in this namespace.")
          String name,
      @Default("password")
          @Size(max = 253)
          @Pattern("^[-._A-Za-z0-9]+$")
          @JsonPropertyDescription("Its key.")
          String key) {}

  /** A Kubernetes label selector. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record NamespaceSelector(
      @Size(max = 32) @JsonPropertyDescription("Labels that a namespace must have.")
          @Nullable Map<String, String> matchLabels,
      @Size(max = 32) @JsonPropertyDescription("Conditions that a namespace's labels must meet.")
          @Nullable List<GroupSelector.Expression> matchExpressions) {}
}
