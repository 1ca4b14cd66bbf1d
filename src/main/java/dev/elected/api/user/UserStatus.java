package dev.elected.api.user;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.elected.api.ConditionSchema;
import dev.elected.api.LocalRef;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was last observed of an {@link ElectedUser}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record UserStatus(
    @JsonPropertyDescription("The metadata.generation that this status describes.")
        long observedGeneration,
    @JsonPropertyDescription(
            "The Secret with the login, as the Service Binding specification has it.")
        @Nullable LocalRef binding,
    @JsonPropertyDescription("The NAMESPACE/NAME of the cluster that has the login.")
        @Nullable String cluster,
    @JsonPropertyDescription("The name that the cluster knows.") @Nullable String username,
    @JsonPropertyDescription("The path that the login was last given.") @Nullable String path,
    @SchemaFrom(type = ConditionSchema[].class) @JsonPropertyDescription("Ready and Stalled.")
        List<Condition> conditions) {

  static final UserStatus NONE = new UserStatus(-1, null, null, null, null, List.of());

  /** The Secret of the user of that name. */
  public static String secretOf(String user) {
    return user + "-user";
  }

  public UserStatus {
    conditions = requireNonNullElse(conditions, List.of());
  }
}
