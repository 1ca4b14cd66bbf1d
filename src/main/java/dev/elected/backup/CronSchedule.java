package dev.elected.backup;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Refusal;
import dev.elected.api.backup.BackupSchedule;
import dev.elected.support.Amounts;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The times that a schedule names, as a CronJob reads it. Java's cron libraries each differ from
 * that in steps or in days.
 */
public final class CronSchedule {
  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly",
          "0 * * * *",
          "@daily",
          "0 0 * * *",
          "@midnight",
          "0 0 * * *",
          "@weekly",
          "0 0 * * 0",
          "@monthly",
          "0 0 1 * *",
          "@yearly",
          "0 0 1 1 *",
          "@annually",
          "0 0 1 1 *");
  private static final String EVERY = "@every ";

  /** The 29th of February can be eight years away. */
  private static final int DAYS_SEARCHED = 9 * 366;

  private final ZoneId zone;
  private final List<CronField> fields;

  /** In seconds, counted from 1970; 0 for a schedule of fields. */
  private final long period;

  CronSchedule(BackupSchedule schedule) {
    String cron = schedule.schedule().strip().toLowerCase(Locale.ROOT);
    try {
      zone = ZoneId.of(requireNonNullElse(schedule.timeZone(), "UTC"));
    } catch (DateTimeException e) {
      throw Refusal.invalid(
          "spec.backup.timeZone is %s, which is no time zone. Give one such as Europe/Paris."
              .formatted(schedule.timeZone()));
    }
    try {
      period = cron.startsWith(EVERY) ? seconds(cron.substring(EVERY.length())) : 0;
      fields = period > 0 ? List.of() : CronField.parseAll(NICKNAMES.getOrDefault(cron, cron));
      checkArgument(after(Instant.EPOCH).isPresent(), "that day never comes");
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid(
          "spec.backup.schedule is \"%s\": %s. No backup is taken until it is corrected."
              .formatted(schedule.schedule(), e.getMessage()));
    }
  }

  /** Why the schedule cannot be kept. */
  public static Optional<Refusal> refusalOf(BackupSchedule schedule) {
    try {
      var unused = new CronSchedule(schedule);
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(refusal);
    }
  }

  private static long seconds(String duration) {
    long seconds =
        Amounts.nanos(duration).map(nanos -> nanos.movePointLeft(9).longValue()).orElse(0L);
    checkArgument(
        seconds >= 60 && seconds <= Duration.ofDays(DAYS_SEARCHED).toSeconds(),
        "@every takes a duration of a minute or more, such as 6h");
    return seconds;
  }

  /** The latest time that is not after this one. */
  Optional<Instant> latest(Instant now) {
    return period > 0
        ? Optional.of(Instant.ofEpochSecond(now.getEpochSecond() / period * period))
        : search(now, -1);
  }

  Optional<Instant> after(Instant now) {
    return period > 0 ? latest(now.plusSeconds(period)) : search(now.plusSeconds(60), 1);
  }

  /**
   * Along real time, so a time that the clocks skip is skipped, and one that they repeat comes
   * twice.
   */
  private Optional<Instant> search(Instant from, int direction) {
    ZonedDateTime time = from.truncatedTo(ChronoUnit.MINUTES).atZone(zone);
    for (int days = 0; days < DAYS_SEARCHED; ) {
      LocalDate day = time.toLocalDate();
      if (!isOn(day)) {
        days++;
        time =
            direction > 0
                ? day.plusDays(1).atStartOfDay(zone)
                : day.atStartOfDay(zone).minusMinutes(1);
      } else if (fields.get(0).has(time.getMinute()) && fields.get(1).has(time.getHour())) {
        return Optional.of(time.toInstant());
      } else {
        time = time.plusMinutes(direction);
      }
    }
    return Optional.empty();
  }

  /** If both day fields are restricted, either one is enough. */
  private boolean isOn(LocalDate day) {
    boolean ofMonth = fields.get(2).has(day.getDayOfMonth());
    int weekday = day.getDayOfWeek().getValue();
    boolean ofWeek = fields.get(4).has(weekday) || fields.get(4).has(weekday % 7);
    boolean both = fields.get(2).any() || fields.get(4).any();
    return fields.get(3).has(day.getMonthValue()) && (both ? ofMonth && ofWeek : ofMonth || ofWeek);
  }
}
