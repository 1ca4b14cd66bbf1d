package dev.elected.plugin.output;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Lengths of time as kubectl reads and writes them. */
public final class Times {
  private static final Pattern LENGTH =
      Pattern.compile("(?:(\\d{1,4})h)?(?:(\\d{1,6})m)?(?:(\\d{1,8})s)?");

  private Times() {}

  public static Duration parse(String text) {
    Matcher parts = LENGTH.matcher(text);
    if (text.isEmpty() || !parts.matches()) {
      throw new TypeConversionException(
          "'" + text + "' is no length of time, such as 90s or 1h30m");
    }
    return Duration.ofHours(number(parts, 1))
        .plusMinutes(number(parts, 2))
        .plusSeconds(number(parts, 3));
  }

  public static String brief(Duration length) {
    long seconds = length.toSeconds();
    if (seconds < 120) {
      return seconds + "s";
    } else if (seconds < 2 * 3600) {
      return length.toMinutes() + "m";
    }
    return seconds < 48 * 3600 ? length.toHours() + "h" : length.toDays() + "d";
  }

  /** Such as "5m ago" or "in 89d". */
  public static String relative(String time, Instant now) {
    try {
      Duration since = Duration.between(Instant.parse(time), now);
      return since.isNegative() ? "in " + brief(since.negated()) : brief(since) + " ago";
    } catch (DateTimeParseException e) {
      return time;
    }
  }

  private static long number(Matcher parts, int group) {
    return Long.parseLong(requireNonNullElse(parts.group(group), "0"));
  }
}
