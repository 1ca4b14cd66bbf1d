package dev.elected.plugin;

import static java.util.Objects.requireNonNull;

import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Terminal;
import dev.elected.plugin.output.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code kubectl elected}. As with kubectl, any failure of its own is the exit code 1. */
@Command(name = "kubectl elected", description = "Operates ElectedClusters and ElectedGroups.")
public final class Plugin {
  private static final List<Class<?>> COMMANDS =
      List.of(
          StatusCommand.class,
          EventsCommand.class,
          ExecCommand.class,
          ClientCommand.class,
          PlanCommand.class,
          InjectCommand.class,
          MigrateCommand.class,
          SwitchoverCommand.class,
          RestartCommand.class,
          ReplaceCommand.class,
          BackupCommand.class,
          RecoverCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the plugin's version.")
  boolean version;

  private Plugin() {}

  /** The start of {@code kubectl-elected}, which has few jars and never boots Quarkus. */
  public static void main(String... arguments) {
    System.exit(run(List.of(arguments)));
  }

  private static int run(List<String> words) {
    if (!words.isEmpty() && words.get(0).equals("__complete")) {
      Completion.print(parser(COMMANDS), words.subList(1, words.size()));
      return 0;
    }
    List<String> ordered = commandFirst(words);
    // Reading every command's options would take a tenth of a second.
    List<Class<?>> named =
        COMMANDS.stream().filter(type -> ordered.get(0).equals(nameOf(type))).toList();
    return parser(named.isEmpty() ? COMMANDS : named).execute(ordered.toArray(String[]::new));
  }

  /** Allows {@code -n NAME} and the like before the command. Each such flag has a value. */
  private static List<String> commandFirst(List<String> words) {
    int at = 0;
    while (at < words.size() && words.get(at).startsWith("-")) {
      at += words.get(at).matches("--[^=]*|-.") ? 2 : 1;
    }
    List<String> ordered = new ArrayList<>(words.isEmpty() ? List.of("--help") : words);
    if (at < words.size()) {
      ordered.add(0, ordered.remove(at));
    }
    return ordered;
  }

  private static String nameOf(Class<?> command) {
    return requireNonNull(command.getAnnotation(Command.class)).name();
  }

  private static CommandLine parser(List<Class<?>> commands) {
    var parser = new CommandLine(new Plugin());
    parser.getCommandSpec().version(System.getProperty("elected.version", "unknown"));
    commands.forEach(parser::addSubcommand);
    return parser
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setUsageHelpWidth(100)
        .registerConverter(Duration.class, Times::parse)
        .setParameterExceptionHandler(
            (mistake, words) -> {
              String command = mistake.getCommandLine().getCommandSpec().qualifiedName();
              Terminal.tell("error: " + mistake.getMessage() + "\nSee '" + command + " --help'.");
              return 1;
            })
        .setExecutionExceptionHandler(
            (thrown, line, parsed) -> {
              if (!(thrown instanceof CommandFailure failure)) {
                throw thrown;
              }
              Terminal.tell("error: " + failure.message());
              return 1;
            });
  }
}
