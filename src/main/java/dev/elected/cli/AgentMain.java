package dev.elected.cli;

import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * The start of {@code elected} as it is copied into other images, with the agent's commands only.
 */
@Command(
    name = "elected",
    subcommands = {RunCommand.class, AgentCommand.class})
public final class AgentMain {
  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  AgentMain() {}

  /** The first argument is the path of the script whose {@code #!} line started Java. */
  public static void main(String[] arguments) {
    System.exit(
        literal(new CommandLine(new AgentMain()))
            .execute(Arrays.copyOfRange(arguments, 1, arguments.length)));
  }

  /** The command's words are its own: none is an option of ours, or names a file of arguments. */
  static CommandLine literal(CommandLine line) {
    return line.setExpandAtFiles(false).setStopAtPositional(true);
  }
}
