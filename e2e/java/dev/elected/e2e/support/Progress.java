package dev.elected.e2e.support;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import org.jboss.logmanager.LogContext;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Prints a line as each test ends, and the failures and totals last of all. */
public final class Progress implements TestExecutionListener {
  private final Map<TestIdentifier, Long> starts = new ConcurrentHashMap<>();
  private final AtomicInteger passed = new AtomicInteger();
  private final List<String> failed = new CopyOnWriteArrayList<>();
  private volatile TestPlan plan;

  /** Reports a measurement. Nothing is asserted about it. */
  public static void measured(String what, Duration time) {
    System.out.printf("       measured: %s in %.1f s%n", what, time.toMillis() / 1000.0);
  }

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    this.plan = plan;
    // Unconfigured, Quarkus's log manager would keep every packet of a client as debug text.
    LogContext.getLogContext().getLogger("").setLevel(Level.WARNING);
    // A hook, to come after the launcher's own list of failures.
    Runtime.getRuntime().addShutdownHook(new Thread(this::printTotals));
  }

  private void printTotals() {
    failed.forEach(System.out::println);
    System.out.printf("%s passed, %s failed%n", passed, failed.size());
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    starts.put(test, System.nanoTime());
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    boolean failure = result.getStatus() == TestExecutionResult.Status.FAILED;
    if (!test.isTest() && !failure) {
      return;
    }
    String verdict = "skip";
    if (failure) {
      verdict = "FAIL";
      String why =
          result.getThrowable().map(Throwable::toString).orElse("").replaceAll("\\s+", " ");
      failed.add("FAIL %s: %.400s".formatted(path(test), why));
    } else if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
      verdict = "ok";
      passed.incrementAndGet();
    }
    long seconds = Duration.ofNanos(System.nanoTime() - starts.get(test)).toSeconds();
    String cause =
        result
            .getThrowable()
            .map(thrown -> "\n" + thrown.toString().indent(7).stripTrailing())
            .orElse("");
    System.out.printf("%-4s %4d s  %s%s%n", verdict, seconds, path(test), cause);
  }

  private String path(TestIdentifier test) {
    String name = test.getDisplayName().replaceFirst("\\([\\w, ]*\\)$", "");
    return plan.getParent(test)
        .filter(parent -> parent.getParentId().isPresent())
        .map(parent -> path(parent) + " > " + name)
        .orElse(name);
  }
}
