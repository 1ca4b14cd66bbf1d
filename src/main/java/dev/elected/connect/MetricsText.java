package dev.elected.connect;

import java.util.regex.Pattern;

/**
 * Metrics with one sample on each line, as Prometheus' format and ZooKeeper's {@code mntr} have
 * them.
 */
public final class MetricsText {
  private MetricsText() {}

  /** Over all of that metric's series; 0 if there is none. */
  public static long sum(String text, String metric) {
    return Pattern.compile("(?m)^" + Pattern.quote(metric) + "(?:\\{.*})?\\s+(\\d[\\d.eE+]*)$")
        .matcher(text)
        .results()
        .mapToLong(sample -> (long) Double.parseDouble(sample.group(1)))
        .sum();
  }
}
