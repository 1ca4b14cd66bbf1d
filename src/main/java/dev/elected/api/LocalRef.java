package dev.elected.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** Another object in the same namespace. */
public record LocalRef(
    @Required
        @Size(max = 253)
        @Pattern(LocalRef.NAME)
        @JsonPropertyDescription("Its name, in this namespace.")
        String name) {
  public static final String NAME = "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$";
}
