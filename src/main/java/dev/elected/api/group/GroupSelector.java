package dev.elected.api.group;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kubernetes label selector that cannot be empty. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value =
        "has(self.matchLabels) && size(self.matchLabels) > 0"
            + " || has(self.matchExpressions) && size(self.matchExpressions) > 0",
    message =
        "the selector is empty, and would take every pod; give matchLabels or matchExpressions")
public record GroupSelector(
    @Size(max = 32) @JsonPropertyDescription("Labels that a pod must have.")
        @Nullable Map<String, String> matchLabels,
    @Size(max = 32) @JsonPropertyDescription("Conditions that a pod's labels must meet.")
        @Nullable List<Expression> matchExpressions) {

  /** One condition on a label. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @ValidationRule(
      value = "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
      message = "In and NotIn need values, and Exists and DoesNotExist take none")
  public record Expression(
      @Required @JsonPropertyDescription("The label.") String key,
      @Required
          @Pattern("^(In|NotIn|Exists|DoesNotExist)$")
          @JsonPropertyDescription("In, NotIn, Exists or DoesNotExist.")
          String operator,
      @Size(max = 256) @JsonPropertyDescription("For In and NotIn.")
          @Nullable List<String> values) {}
}
