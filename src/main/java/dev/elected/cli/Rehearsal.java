package dev.elected.cli;

import dev.elected.agent.Agent;
import dev.elected.agent.CommandDuty;
import dev.elected.agent.KubernetesSurroundings;
import dev.elected.candidacy.Threads;
import dev.elected.connect.ServiceAccount;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;

/**
 * Takes an agent through one term. The image's build runs this and archives the classes that it
 * loaded, which an agent then maps in place of reading and verifying each.
 */
public final class Rehearsal {
  private Rehearsal() {}

  /** The argument is a folder with {@code server.p12}, as {@link RehearsalServer} needs it. */
  public static void main(String[] arguments) throws Exception {
    Utf8Words.passToCommands();
    AgentMain.literal(new CommandLine(new AgentMain())).parseArgs("run", "--group=g", "--", "x");
    Threads.after(Duration.ofMinutes(3), () -> Runtime.getRuntime().halt(1));

    ServiceAccount account = RehearsalServer.start(Path.of(arguments[0]));
    var duty = new CommandDuty(List.of("true"), CommandDuty.Kind.PLAIN, Duration.ZERO);
    var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    System.exit(new Agent(KubernetesSurroundings.await(account, "g"), duty).run(anyPort, anyPort));
  }
}
