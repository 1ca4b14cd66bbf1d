package dev.elected.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

/** The schema of a Kubernetes condition, which the library's own class leaves undescribed. */
public record ConditionSchema(
    @Required @JsonPropertyDescription("What the condition is about.") String type,
    @Required @JsonPropertyDescription("True, False or Unknown.") String status,
    @JsonPropertyDescription("The cause, as one word. The runbook explains each.") String reason,
    @JsonPropertyDescription("The cause in words, and what to do about it.") String message,
    @JsonPropertyDescription("The metadata.generation that this condition describes.")
        long observedGeneration,
    @JsonPropertyDescription("When status last changed.") String lastTransitionTime) {}
