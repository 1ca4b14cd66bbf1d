package dev.elected.api.backup;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.elected.api.LocalRef;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** What a user asks of an {@link ElectedBackup}. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "self == oldSelf",
    message = "cannot change, because a backup is taken once. Create another ElectedBackup")
public record BackupSpec(
    @Required @JsonPropertyDescription("The ElectedCluster to back up.") LocalRef clusterRef,
    @Required
        @JsonPropertyDescription(
            "Where the backup goes, into a directory of its own below the path.")
        BackupDestination destination,
    @Min(1)
        @Max(86400)
        @JsonPropertyDescription(
            "The backup fails if it is not complete this long after this resource's creation; an hour if absent.")
        @Nullable Integer timeoutSeconds) {}
