package dev.elected.plugin;

import static java.util.Objects.requireNonNull;

import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Output;
import dev.elected.plugin.output.Terminal;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Answers kubectl's own completion, which works in every shell that it knows: one candidate a line,
 * and then whether the shell should offer files instead.
 */
record Completion(CommandLine plugin, List<String> before, String typed) {
  private static final String FILES = ":0";
  private static final String NO_FILES = ":4";

  static void print(CommandLine plugin, List<String> words) {
    int last = Math.max(0, words.size() - 1);
    var completion =
        new Completion(plugin, words.subList(0, last), words.isEmpty() ? "" : words.get(last));
    try {
      completion.candidates().stream()
          .filter(candidate -> candidate.startsWith(completion.typed))
          .forEach(candidate -> Terminal.print(Terminal.plain(candidate)));
    } catch (CommandFailure | CommandLine.ParameterException nothingToOffer) {
      // An error would land in the middle of the user's line.
    }
    Terminal.print(completion.previous().matches("-f|--filename|--kubeconfig") ? FILES : NO_FILES);
  }

  private String previous() {
    return before.isEmpty() ? "" : before.get(before.size() - 1);
  }

  private List<String> candidates() {
    if (before.isEmpty()) {
      return List.copyOf(plugin.getSubcommands().keySet());
    }
    CommandLine command = plugin.getSubcommands().get(before.get(0));
    if (command == null || before.contains("--")) {
      return List.of();
    }
    OptionSpec option = command.getCommandSpec().optionsMap().get(previous());
    boolean wantsValue = option != null && option.arity().min() > 0;
    if (!wantsValue && typed.startsWith("-")) {
      return List.copyOf(command.getCommandSpec().optionsMap().keySet());
    }
    // What is typed so far is incomplete, and still says which cluster to ask.
    command.getCommandSpec().parser().collectErrors(true);
    plugin.parseArgs(
        before.subList(0, before.size() - (wantsValue ? 1 : 0)).toArray(String[]::new));
    KubectlFlags flags = (KubectlFlags) requireNonNull(command.getMixins().get("flags"));
    Kubectl kubectl = flags.kubectl();
    return wantsValue
        ? values(kubectl, requireNonNull(option).longestName())
        : positionals(kubectl, command);
  }

  private static List<String> values(Kubectl kubectl, String option) {
    return switch (option) {
      case "--output" -> Stream.of(Output.Format.values()).map(Enum::name).toList();
      case "--namespace", "--operator-namespace" -> names(kubectl, "namespaces");
      case "--context" -> kubectl.run("", "config", "get-contexts", "-o", "name").lines().toList();
      default -> List.of();
    };
  }

  private static List<String> positionals(Kubectl kubectl, CommandLine command) {
    boolean wantsName =
        command.getCommandSpec().positionalParameters().stream()
            .anyMatch(word -> word.paramLabel().equals("NAME") && word.stringValues().isEmpty());
    if (wantsName) {
      return names(kubectl, ResourceKind.CLUSTER.type() + "," + ResourceKind.GROUP.type());
    }
    if (!(command.getCommand() instanceof PluginCommand about)) {
      return List.of();
    }
    boolean takesMember =
        command.getCommandSpec().positionalParameters().stream()
            .anyMatch(word -> word.paramLabel().equals("MEMBER") && word.stringValues().isEmpty());
    return takesMember ? about.find().podNames() : List.of();
  }

  private static List<String> names(Kubectl kubectl, String types) {
    return kubectl
        .run("", "get", types, "-o", "name", "--request-timeout=3s")
        .lines()
        .map(line -> line.substring(line.indexOf('/') + 1))
        .toList();
  }
}
