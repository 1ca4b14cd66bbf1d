package dev.elected.cli;

import dev.elected.agent.LeaderTask;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "agent",
    description = "Campaign for this pod as a sidecar, with an HTTP API on loopback.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class AgentCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin AgentOptions options;

  @Override
  public Integer call() throws InterruptedException {
    options.check(spec);
    return options.run(spec, LeaderTask.NONE);
  }
}
