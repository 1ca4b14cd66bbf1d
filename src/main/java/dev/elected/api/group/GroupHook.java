package dev.elected.api.group;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What tells a pod that its role changes. It may be called twice for one term. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "has(self.httpPost) != has(self.exec)",
    message = "a hook is exactly one of httpPost and exec")
public record GroupHook(
    @JsonPropertyDescription("Succeeds on a 2xx status. After 202 it is called again in a second.")
        @Nullable GroupEndpoint httpPost,
    @JsonPropertyDescription("Run by the agent, in its container. Succeeds on exit status 0.")
        @Nullable Exec exec,
    @Min(1) @Max(86400) @JsonPropertyDescription("Default: 600 for promote, 10 for demote.")
        @Nullable Integer timeoutSeconds) {

  /** A command. */
  public record Exec(
      @Required
          @Size(min = 1, max = 256)
          @JsonPropertyDescription("The program and its arguments. No shell reads them.")
          List<String> command) {}
}
