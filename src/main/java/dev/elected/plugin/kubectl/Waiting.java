package dev.elected.plugin.kubectl;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Terminal;
import dev.elected.plugin.output.Times;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** The flags of a command that waits for a result, and the waiting itself. */
public final class Waiting {
  /**
   * How far the work has come.
   *
   * @param text the result if it is done, and else what is going on
   */
  public record Progress(boolean done, String text) {
    public static Progress finished(String result) {
      return new Progress(true, result);
    }

    public static Progress at(String activity) {
      return new Progress(false, activity);
    }
  }

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for the result; 15m by default.")
  Duration timeout = Duration.ofMinutes(15);

  @Option(names = "--no-wait", description = "Return at once, without waiting for the result.")
  public boolean skipped;

  /** Tells each change of progress, and returns the result. */
  public String until(Watch changes, String path, Function<List<JsonNode>, Progress> judge)
      throws InterruptedException {
    long start = System.nanoTime();
    for (String told = ""; ; ) {
      Progress progress = judge.apply(changes.items(path));
      Duration spent = Duration.ofNanos(System.nanoTime() - start);
      if (progress.done()) {
        return progress.text();
      } else if (!progress.text().equals(told)) {
        told = progress.text();
        Terminal.tell("%4ds  %s".formatted(spent.toSeconds(), Terminal.plain(told)));
      }
      if (spent.compareTo(timeout) >= 0 || !changes.advance(timeout.minus(spent))) {
        throw new CommandFailure(
            "no result after %s, and the request still stands. %s"
                .formatted(Times.brief(timeout), told));
      }
    }
  }
}
