package dev.elected.plugin;

import static java.util.Objects.requireNonNullElse;

import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.kubectl.OperatorLink;
import dev.elected.plugin.kubectl.PodInfo;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.Watch;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Terminal;
import dev.elected.plugin.output.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "exec",
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Run a command on the leader, and pass on its input and exit code.")
final class ExecCommand extends PluginCommand {
  @Parameters(index = "1..*", arity = "1..*", paramLabel = "COMMAND", description = "What to run.")
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-c", "--container"},
      paramLabel = "NAME",
      description = "By default the pod's default container.")
  String container = "";

  @Option(
      names = {"-i", "--stdin"},
      description = "Pass on standard input, as is the default. --stdin=false leaves it alone.",
      arity = "0..1",
      fallbackValue = "true")
  @Nullable Boolean stdin;

  @Option(
      names = {"-t", "--tty"},
      description = "Give the command a terminal.")
  boolean tty;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for a leader; 1m by default.")
  Duration timeout = Duration.ofMinutes(1);

  @Override
  public Integer call() throws InterruptedException {
    Resource led = awaitLeader(find());
    List<String> command = new ArrayList<>(List.of("exec", led.leader(), "--quiet"));
    command.addAll(List.of("--stdin=" + requireNonNullElse(stdin, true), "--tty=" + tty));
    command.addAll(List.of("--container=" + container, "--"));
    command.addAll(words);
    // Never tried again: the command may have had its effect.
    Process process = Kubectl.start(flags.kubectl().command(command).inheritIO());
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    int exitCode = process.waitFor();
    warnIfDeposed(led);
    return exitCode;
  }

  private Resource awaitLeader(Resource first) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    OperatorLink operator = flags.operator();
    try (var changes = new Watch(flags.kubectl(), first.path(), first.podsPath())) {
      for (String told = ""; ; changes.advance(Duration.ofSeconds(1))) {
        boolean abandoned = operator.ask(operator.find(), first).care() == OperatorLink.Care.ABSENT;
        changes.catchUp();
        Resource now = first.in(changes.items(first.path()));
        String obstacle =
            abandoned
                ? "no operator is in charge, so status may name an old leader"
                : obstacle(
                    now, changes.items(first.podsPath()).stream().map(PodInfo::new).toList());
        if (obstacle.isEmpty()) {
          return now;
        } else if (System.nanoTime() - deadline >= 0) {
          throw new CommandFailure(
              "nothing was run after " + Times.brief(timeout) + ": " + obstacle);
        } else if (!obstacle.equals(told)) {
          Terminal.tell("Waiting: " + obstacle + ".");
          told = obstacle;
        }
      }
    }
  }

  /** A pod that is recreated under the leader's name has no role label until it has been seen. */
  private String obstacle(Resource resource, List<PodInfo> pods) {
    if (resource.leader().isEmpty()) {
      return resource.name() + " has no leader";
    }
    boolean leads =
        pods.stream()
            .filter(pod -> pod.name().equals(resource.leader()))
            .anyMatch(
                pod -> pod.runs(container) && pod.label(resource.roleLabel()).equals("leader"));
    return leads ? "" : resource.leader() + " is not running as leader";
  }

  private void warnIfDeposed(Resource led) {
    try {
      Resource now = led.in(flags.kubectl().raw(led.path()).path("items").valueStream().toList());
      if (now.term() != led.term() || !now.leader().equals(led.leader())) {
        Terminal.warn(
            "term %d of %s ended while the command ran".formatted(led.term(), led.leader()));
      }
    } catch (CommandFailure unknown) {
      Terminal.warn(
          "it is not known whether " + led.leader() + " still leads: " + unknown.message());
    }
  }
}
