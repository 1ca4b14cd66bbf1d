package dev.elected.e2e.support;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits with one generous limit, which is there to end a failed test and says nothing of speed. */
public final class Wait {
  private Wait() {}

  /** Returns how long it took. */
  public static Duration until(String what, Callable<Boolean> condition) {
    long start = System.nanoTime();
    patiently(what).until(condition);
    return Duration.ofNanos(System.nanoTime() - start);
  }

  /** For a state that soon passes. */
  public static void closely(String what, Callable<Boolean> condition) {
    patiently(what).pollInterval(Duration.ofMillis(20)).until(condition);
  }

  public static <T> T forValue(String what, Callable<Optional<T>> reading) {
    return patiently(what).until(reading, Optional::isPresent).orElseThrow();
  }

  /** For a fleet, which takes minutes to change and is costly to read. */
  public static <T> T forFleet(String what, Callable<T> reading, Predicate<T> test) {
    return polling(what)
        .pollInterval(Duration.ofSeconds(3))
        .atMost(Settings.PATIENCE.multipliedBy(4))
        .until(reading, test);
  }

  public static void untilAsserted(String what, ThrowingRunnable assertion) {
    patiently(what).untilAsserted(assertion);
  }

  /** Fails as soon as the assertion does, at any time in the period. */
  public static void throughout(Duration period, String what, Runnable assertion) {
    long end = System.nanoTime() + period.toNanos();
    polling(what)
        .atMost(period.plus(Settings.PATIENCE))
        .until(
            () -> {
              assertion.run();
              return System.nanoTime() - end >= 0;
            });
  }

  /** Lets a fault last. It is never a way to wait for an outcome. */
  public static void lasting(Duration period) {
    try {
      Thread.sleep(period.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static ConditionFactory patiently(String what) {
    return polling(what)
        .atMost(Settings.PATIENCE)
        .ignoreExceptionsMatching(
            e -> e instanceof KubernetesClientException || e instanceof Store.Unavailable);
  }

  private static ConditionFactory polling(String what) {
    return Awaitility.await(what)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250));
  }
}
