package dev.elected.agent.command;

import dev.elected.agent.Agent;
import dev.elected.agent.CommandProbe;
import dev.elected.agent.LeaderTask;
import dev.elected.api.Conditions;
import dev.elected.candidacy.Commands;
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
public record CommandTask(
    List<String> command, Protocol kind, Duration stopTimeout, List<CommandProbe> probes)
    implements LeaderTask {
  private static final int CANNOT_RUN = 127;

  /** A controller's stdin and stdout belong to the agent. */
  public enum Protocol {
    PLAIN,
    CONTROLLER
  }

  @Override
  public Run begin(Agent agent, Leadership leadership, HookCall.HookTarget target) {

    var watchdog = new Watchdog(leadership, stopTimeout, agent.signal()::raise);
    if (!watchdog.timeLeft()) {
      return ended(OptionalInt.empty());
    }
    try {
      ProcessBuilder builder = Commands.of(command);
      builder.environment().putAll(target.environment());
      if (kind == Protocol.CONTROLLER) {
        builder.redirectInput(Redirect.PIPE).redirectOutput(Redirect.PIPE);
      }
      Process process = builder.start();
      watchdog.watch(process);
      if (kind == Protocol.CONTROLLER) {
        new Controller(agent, leadership, process.getOutputStream())
            .start(process.getInputStream());
      }
      return watchdog;
    } catch (IOException e) {
      System.getLogger("elected")
          .log(System.Logger.Level.ERROR, Conditions.oneLine(String.valueOf(e.getMessage())));
      return ended(OptionalInt.of(CANNOT_RUN));
    }
  }

  private static Run ended(OptionalInt exit) {
    return new Run() {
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
