package dev.elected.api.backup;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** When a cluster is backed up, where to, and how many backups are kept. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record BackupSchedule(
    @Required
        @Size(max = 200)
        @ValidationRule(
            value =
                "self.matches(r'^\\s*(@[A-Za-z]+|@every\\s.+|[-*?,/0-9A-Za-z]+(\\s+[-*?,/0-9A-Za-z]+){4})\\s*$')",
            message =
                "must be five cron fields such as '0 3 * * *', or a name such as @daily. The time zone goes in timeZone")
        @JsonPropertyDescription(
            "As in a CronJob: five cron fields, a name such as @daily, or @every and a duration.")
        String schedule,
    @Size(max = 64)
        @JsonPropertyDescription("The schedule's time zone, such as Europe/Paris; UTC if absent.")
        @Nullable String timeZone,
    @Default("7")
        @Min(1)
        @Max(1000)
        @JsonPropertyDescription(
            "How many complete backups of this schedule are kept. Older ones are deleted, and their data is erased from the destination.")
        int keep,
    @Min(1)
        @Max(86400)
        @JsonPropertyDescription("How long each backup may take; an hour if absent.")
        @Nullable Integer timeoutSeconds,
    @Required @JsonPropertyDescription("Where the backups go, each into a directory of its own.")
        BackupDestination destination) {}
