package dev.elected.cli;

import dev.elected.agent.CommandProbe;
import dev.elected.agent.command.CommandTask;
import dev.elected.agent.command.ProcessTree;
import dev.elected.candidacy.Commands;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Run a command only while this pod leads.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin AgentOptions options;

  @Option(
      names = "--controller",
      description = "Speak JSON lines on the command's stdin and stdout.")
  boolean controller;

  @Option(
      names = "--stop-timeout-seconds",
      paramLabel = "N",
      description = "From SIGTERM to SIGKILL, where the lease allows that long. Default: 10.")
  int stopTimeoutSeconds = 10;

  @Option(
      names = "--probe",
      paramLabel = "KIND=JSON",
      description =
          "A startup, liveness or readiness probe, as in a container, to run beside the command.")
  Map<String, String> probes = new TreeMap<>();

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The program and its arguments.")
  List<String> command;

  @Override
  public Integer call() throws InterruptedException, ReflectiveOperationException {
    options.check(spec);
    try {
      Commands.of(command);
    } catch (IOException unencodable) {
      throw new ParameterException(spec.commandLine(), "elected: " + unencodable.getMessage());
    }
    List<CommandProbe> parsed =
        probes.entrySet().stream().map(one -> probe(one.getKey(), one.getValue())).toList();
    if (stopTimeoutSeconds < 0) {
      throw new ParameterException(
          spec.commandLine(), "--stop-timeout-seconds cannot be negative.");
    } else if (ProcessHandle.current().pid() != 1) {
      throw new ParameterException(
          spec.commandLine(),
          "elected run must be its container's first process, or the command could outlive it."
              + " Start it directly or with exec, without shareProcessNamespace or hostPID.");
    }

    var kind = controller ? CommandTask.Protocol.CONTROLLER : CommandTask.Protocol.PLAIN;
    try (var unused = ProcessTree.reapOrphans()) {
      return options.run(
          spec, new CommandTask(command, kind, Duration.ofSeconds(stopTimeoutSeconds), parsed));
    }
  }

  private CommandProbe probe(String kind, String json) {
    if (!kind.matches("startup|liveness|readiness")) {
      throw new ParameterException(
          spec.commandLine(), "--probe takes startup, liveness or readiness.");
    }
    try {
      return CommandProbe.parse(CommandProbe.Purpose.valueOf(kind.toUpperCase(Locale.ROOT)), json);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), "--probe " + kind + ": " + e.getMessage());
    }
  }
}
