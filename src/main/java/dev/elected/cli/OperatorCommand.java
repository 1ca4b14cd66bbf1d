package dev.elected.cli;

import io.javaoperatorsdk.operator.Operator;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import picocli.CommandLine.Command;

/** {@code elected operator}. */
@Command(name = "operator", description = "Runs the operator.", mixinStandardHelpOptions = true)
final class OperatorCommand implements Runnable {

  @Override
  public void run() {
    Quarkus.run(Application.class);
  }

  /** Under a main of our own, nothing else starts the reconcilers. */
  public static class Application implements QuarkusApplication {
    private final Operator operator;

    Application(Operator operator) {
      this.operator = operator;
    }

    @Override
    public int run(String... arguments) {
      operator.start();
      try (var unused = new HeapTrimmer(4).start()) {
        Quarkus.waitForExit();
      }
      return 0;
    }
  }
}
