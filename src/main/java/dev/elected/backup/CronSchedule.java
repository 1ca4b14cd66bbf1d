package dev.elected.backup;

import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.elected.api.BackupSchedule;
import dev.elected.api.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;

/** The times that a schedule names. */
public final class CronSchedule {
  private static final CronParser CRON =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly",
          "0 * * * *",
          "@daily",
          "0 0 * * *",
          "@weekly",
          "0 0 * * 0",
          "@monthly",
          "0 0 1 * *");

  private final ExecutionTime times;
  private final ZoneId zone;

  CronSchedule(BackupSchedule schedule) {
    String cron = schedule.schedule();
    try {
      zone = ZoneId.of(requireNonNullElse(schedule.timeZone(), "UTC"));
    } catch (DateTimeException e) {
      throw Refusal.invalid(
          "spec.backup.timeZone is "
              + schedule.timeZone()
              + ", which is no time zone. Give one such as Europe/Paris.");
    }
    try {
      times = ExecutionTime.forCron(CRON.parse(NICKNAMES.getOrDefault(cron, cron)).validate());
    } catch (RuntimeException e) {
      throw Refusal.invalid("spec.backup.schedule is \"" + cron + "\": " + e.getMessage());
    }
    if (after(Instant.EPOCH).isEmpty()) {
      throw Refusal.invalid("spec.backup.schedule is \"" + cron + "\", a day that never comes.");
    }
  }

  /** Throws a {@link Refusal} unless the schedule can be kept. */
  public static void check(BackupSchedule schedule) {
    var unused = new CronSchedule(schedule);
  }

  /** The latest time that is not after this one. */
  Optional<Instant> latest(Instant now) {
    ZonedDateTime justAfter = now.truncatedTo(ChronoUnit.MINUTES).plusSeconds(30).atZone(zone);
    return times.lastExecution(justAfter).map(ZonedDateTime::toInstant);
  }

  Optional<Instant> after(Instant now) {
    return times
        .nextExecution(now.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
        .map(ZonedDateTime::toInstant);
  }
}
