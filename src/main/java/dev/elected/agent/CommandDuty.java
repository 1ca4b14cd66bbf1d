package dev.elected.agent;

import dev.elected.candidacy.Commands;
import dev.elected.api.Conditions;
import dev.elected.candidacy.HookCall;
import dev.elected.election.Leadership;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/**
 * Runs a command while the pod leads.
 *
 * @param stopTimeout from SIGTERM to SIGKILL, where the lease allows that long
 */
public record CommandDuty(List<String> command, Kind kind, Duration stopTimeout) implements Duty {
  private static final int CANNOT_RUN = 127;

  /** A controller's stdin and stdout belong to the agent. */
  public enum Kind {
    PLAIN,
    CONTROLLER
  }

  @Override
  public Shift begin(Agent agent, Leadership leadership, HookCall.Subject subject) {
    
    var guard = new Guard(leadership, stopTimeout, agent.signal()::raise);
    if (!guard.timeLeft()) {
      return ended(OptionalInt.empty());
    }
    try {
      ProcessBuilder builder = Commands.of(command);
      builder.environment().putAll(subject.environment());
      if (kind == Kind.CONTROLLER) {
        builder.redirectInput(Redirect.PIPE).redirectOutput(Redirect.PIPE);
      }
      Process process = builder.start();
      guard.watch(process);
      if (kind == Kind.CONTROLLER) {
        new Controller(agent, leadership, process.getOutputStream())
            .start(process.getInputStream());
      }
      return guard;
    } catch (IOException e) {
      System.getLogger("elected")
          .log(System.Logger.Level.ERROR, Conditions.oneLine(String.valueOf(e.getMessage())));
      return ended(OptionalInt.of(CANNOT_RUN));
    }
  }

  private static Shift ended(OptionalInt exit) {
    return new Shift() {
      @Override
      public boolean over() {
        return true;
      }

      @Override
      public OptionalInt end() {
        return exit;
      }
    };
  }
}
