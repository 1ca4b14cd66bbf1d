package dev.elected.cli;

import dev.elected.kube.cache.Informers;
import dev.elected.kube.queue.Dispatcher;
import dev.elected.kube.queue.Reconciler;
import dev.elected.support.Threads;
import io.quarkus.arc.All;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import java.net.URLConnection;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code elected operator}. */
@Command(name = "operator", description = "Runs the operator.", mixinStandardHelpOptions = true)
final class OperatorCommand implements Callable<Integer> {
  @Override
  public Integer call() throws ReflectiveOperationException {
    Threads.useVirtual();
    // Or each jar from which a resource was ever read keeps its whole index on the heap.
    URLConnection.setDefaultUseCaches("jar", false);
    Quarkus.run(Application.class);
    return 0;
  }

  /** Starts the passes once the caches are filled. */
  public static class Application implements QuarkusApplication {
    private final Informers informers;
    private final Dispatcher dispatcher;

    /** Each reconciler asks for its informers as it is made. */
    Application(@All List<Reconciler> unused, Informers informers, Dispatcher dispatcher) {
      this.informers = informers;
      this.dispatcher = dispatcher;
    }

    @Override
    public int run(String... arguments) throws InterruptedException {
      informers.start();
      dispatcher.start();
      try (var unused = new HeapTrimmer(4).start()) {
        Quarkus.waitForExit();
      }
      return 0;
    }
  }
}
