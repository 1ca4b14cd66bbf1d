package dev.elected.cli;

import dev.elected.kube.cache.Informers;
import dev.elected.kube.queue.Dispatcher;
import dev.elected.kube.queue.Reconciler;
import dev.elected.support.Threads;
import io.quarkus.arc.All;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code elected operator}. */
@Command(name = "operator", description = "Runs the operator.", mixinStandardHelpOptions = true)
final class OperatorCommand implements Callable<Integer> {
  @Override
  public Integer call() throws ReflectiveOperationException {
    Threads.useVirtual();
    Quarkus.run();
    return 0;
  }

  /**
   * Starts the passes once the caches are filled. Each reconciler asks for its own as it is made.
   */
  @Singleton
  static final class Startup {
    void start(
        @Observes StartupEvent unused,
        @All List<Reconciler> unusedReconcilers,
        Informers informers,
        Dispatcher dispatcher) {
      var unusedStart = informers.start().thenRun(dispatcher::start);
      new HeapTrimmer(4).start();
    }
  }
}
