package dev.elected.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Settings;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The samples of one run, and what is printed of them. */
final class Figures {
  static final int REPEATS = (int) Settings.number("REPEATS", 5);
  private static final Path OUTPUT = Path.of("target", "bench");
  private static final Map<String, List<Double>> SAMPLES = new ConcurrentHashMap<>();
  private static final List<Row> ROWS = new CopyOnWriteArrayList<>();

  /**
   * One comparison.
   *
   * @param share of what the target allows; up to 1 meets it
   */
  record Row(
      String work, String ours, String baseline, String ratio, String target, double share) {}

  private Figures() {}

  static void add(String what, double value) {
    SAMPLES.computeIfAbsent(what, unused -> new CopyOnWriteArrayList<>()).add(value);
    System.out.printf("       measured: %s: %.2f%n", what, value);
  }

  static void time(String what, Runnable work) {
    add(what, secondsOf(work));
  }

  static double secondsOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return secondsSince(start);
  }

  static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }

  static double median(String what) {
    List<Double> sorted = sorted(what);
    return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }

  /** In seconds, against a baseline; {@code most} is the highest ratio that meets the target. */
  static void compare(String work, String baseline, String baselineName, double most) {
    double ratio = median(work) / median(baseline);
    ROWS.add(
        new Row(
            work,
            spread(work, "s"),
            baselineName + " " + spread(baseline, "s"),
            "%.2f".formatted(ratio),
            "%.2f".formatted(most),
            ratio / most));
  }

  /** Like {@link #compare}, at the 95th percentile. With a {@code most} of 0 it has no target. */
  static void compareTails(String work, String baseline, String baselineName, double most) {
    double ratio = tail(work) / tail(baseline);
    ROWS.add(
        new Row(
            work,
            tailAndCount(work),
            baselineName + " " + tailAndCount(baseline),
            "%.2f".formatted(ratio),
            most == 0 ? "" : "%.2f".formatted(most),
            most == 0 ? 0 : ratio / most));
  }

  private static double tail(String what) {
    List<Double> sorted = SAMPLES.get(what).stream().sorted().toList();
    return sorted.get((int) Math.ceil(sorted.size() * 0.95) - 1);
  }

  private static String tailAndCount(String what) {
    return "%s s (of %d)".formatted(number(tail(what)), SAMPLES.get(what).size());
  }

  /** One figure, with no target. */
  static void note(String work, double value, String unit) {
    ROWS.add(new Row(work, number(value) + " " + unit, "", "", "", 0));
  }

  static void limit(String work, String unit, double most) {
    ROWS.add(
        new Row(
            work,
            spread(work, unit),
            "",
            "",
            number(most) + " " + unit,
            share(median(work), most)));
  }

  /** A figure that has no target. */
  static void note(String work, String unit) {
    ROWS.add(new Row(work, spread(work, unit), "", "", "", 0));
  }

  /** Like {@link #limit}, for the worst sample. */
  static void limitWorst(String work, String unit, double most) {
    total(work + ", at worst", Collections.max(sorted(work)), unit, most);
  }

  /** One figure for all the samples. */
  static void total(String work, double value, String unit, double most) {
    ROWS.add(
        new Row(
            work,
            number(value) + " " + unit,
            "",
            "",
            number(most) + " " + unit,
            share(value, most)));
  }

  private static double share(double value, double most) {
    return value == 0 ? 0 : value / most;
  }

  private static String spread(String what, String unit) {
    List<Double> sorted = sorted(what);
    return "%s %s (%s–%s)"
        .formatted(
            number(median(what)),
            unit,
            number(sorted.get(0)),
            number(sorted.get(sorted.size() - 1)));
  }

  private static String number(double value) {
    return new BigDecimal(value)
        .round(new MathContext(value < 1 ? 2 : 3))
        .stripTrailingZeros()
        .toPlainString();
  }

  private static List<Double> sorted(String what) {
    assertThat(SAMPLES.get(what)).as(what).hasSizeGreaterThanOrEqualTo(REPEATS);
    return SAMPLES.get(what).stream().sorted().toList();
  }

  /** Prints all rows so far, and writes them with their chart. */
  static void report() throws IOException {
    String table =
        ROWS.stream()
            .map(
                row ->
                    String.join(
                            " | ",
                            "",
                            row.work,
                            row.ours,
                            row.baseline,
                            row.ratio,
                            row.target,
                            row.target.isEmpty() ? "" : row.share <= 1 ? "met" : "**missed**",
                            "")
                        .strip())
            .collect(
                Collectors.joining(
                    "\n",
                    "| Work | Elected | Baseline | Ratio | At most | |\n|---|---|---|---|---|---|\n",
                    "\n"));
    System.out.println(table);
    Files.createDirectories(OUTPUT);
    Files.writeString(OUTPUT.resolve("table.md"), table);
    Files.writeString(
        OUTPUT.resolve("benchmarks.svg"),
        Chart.of(
            ROWS.stream().filter(row -> !row.ratio.isEmpty() && !row.target.isEmpty()).toList()));
  }
}
