package dev.elected.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.agent.Agent;
import dev.elected.agent.KubernetesGroupView;
import dev.elected.agent.command.CommandTask;
import dev.elected.kube.lite.ServiceAccount;
import dev.elected.support.Repeating;
import dev.elected.support.Threads;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;

/**
 * Takes an agent through one term and a clean stop. The image's build runs this and archives the
 * classes that it loaded, which an agent then maps in place of reading and verifying each.
 */
public final class WarmUp {
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private WarmUp() {}

  /** It takes the argument and the output of a {@link WarmUpServer}. */
  public static void main(String[] arguments) throws Exception {

    AgentMain.literal(new CommandLine(new AgentMain())).parseArgs("run", "--group=g", "--", "x");
    var unused = Threads.after(PATIENCE, () -> System.exit(1));

    String server = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    ServiceAccount account = ServiceAccount.in(Path.of(arguments[0]), server);
    var task =
        new CommandTask(List.of("sleep", "600"), CommandTask.Protocol.PLAIN, PATIENCE, List.of());
    var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    var agent = new Agent(KubernetesGroupView.await(account, "g"), task);
    try (var stopper =
        Repeating.start("stop", Duration.ofMillis(100), () -> stopIfLeading(agent))) {
      System.exit(agent.run(anyPort, anyPort));
    }
  }

  private static void stopIfLeading(Agent agent) {
    if (ProcessHandle.current().children().findAny().isPresent()) {
      agent.stop();
    }
  }
}
