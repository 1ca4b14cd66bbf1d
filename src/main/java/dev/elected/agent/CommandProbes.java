package dev.elected.agent;

import dev.elected.agent.CommandProbe.Purpose;
import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.HookCall;
import dev.elected.support.Threads;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;

/**
 * Probes a command during one term, as a kubelet would its container. The startup probe holds back
 * the others, and readiness counts only once it has passed.
 */
final class CommandProbes implements AutoCloseable {
  private final HookCall.HookTarget target;
  private final Runnable failed;
  private final CountDownLatch started;
  private final List<? extends Future<?>> running;
  private volatile String failure = "";

  CommandProbes(List<CommandProbe> probes, HookCall.HookTarget target, Runnable failed) {
    this.target = target;
    this.failed = failed;
    this.started =
        new CountDownLatch(
            (int) probes.stream().filter(one -> one.purpose() == Purpose.STARTUP).count());
    this.running = probes.stream().map(one -> Threads.CALLS.submit(() -> follow(one))).toList();
  }

  Optional<String> failure() {
    return Optional.of(failure).filter(text -> !text.isEmpty());
  }

  private void follow(CommandProbe probe) {
    try {
      Thread.sleep(probe.initialDelay().toMillis());
      if (probe.purpose() != Purpose.STARTUP) {
        started.await();
      }
      boolean counts = probe.purpose() != Purpose.READINESS;
      for (int failures = 0; ; Thread.sleep(probe.period().toMillis())) {
        CallResult result = probe.run(target);
        if (result.passed() && probe.purpose() == Purpose.STARTUP) {
          started.countDown();
          return;
        }
        counts |= result.passed();
        failures = result.passed() || !counts ? 0 : failures + 1;
        if (failures == probe.failureThreshold()) {
          String name = probe.purpose().name().toLowerCase(Locale.ROOT);
          failure = "failed its " + name + " probe: " + result.detail();
          failed.run();
          return;
        }
      }
    } catch (InterruptedException termIsOver) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    running.forEach(probe -> probe.cancel(true));
  }
}
