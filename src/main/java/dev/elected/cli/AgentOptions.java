package dev.elected.cli;

import dev.elected.agent.Agent;
import dev.elected.agent.GroupView;
import dev.elected.agent.KubernetesGroupView;
import dev.elected.agent.LeaderTask;
import dev.elected.api.Conditions;
import dev.elected.kube.lite.ServiceAccount;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What {@code elected agent} and {@code elected run} have in common. */
final class AgentOptions {
  @Option(
      names = "--group",
      paramLabel = "NAME",
      defaultValue = "${env:ELECTED_GROUP:-}",
      description = "The ElectedGroup, in this pod's namespace. Default: $ELECTED_GROUP.")
  String group = "";

  @Option(names = "--port", description = "The port of the HTTP API, on 127.0.0.1. Default: 7470.")
  int port = 7470;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  void check(CommandSpec command) {
    if (!group.matches("[a-z][-a-z0-9]{0,55}")) {
      throw new ParameterException(
          command.commandLine(), "Give an ElectedGroup's name in --group or ELECTED_GROUP.");
    } else if (port < 1 || port > 65535) {
      throw new ParameterException(command.commandLine(), "--port is from 1 to 65535.");
    }
  }

  int run(CommandSpec command, LeaderTask task) throws InterruptedException {
    try (var unused = new HeapTrimmer(1).start()) {
      GroupView view = KubernetesGroupView.await(ServiceAccount.ofThisPod(), group);
      var agent = new Agent(view, task);
      Runtime.getRuntime().addShutdownHook(new Thread(agent::stop, "stop"));
      return agent.run(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
          new InetSocketAddress(view.group().spec().peerPort()));
    } catch (IOException e) {
      command
          .commandLine()
          .getErr()
          .println("elected: " + Conditions.oneLine(String.valueOf(e.getMessage())));
      return 1;
    }
  }
}
