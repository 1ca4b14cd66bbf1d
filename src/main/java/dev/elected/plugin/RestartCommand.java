package dev.elected.plugin;

import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.output.Terminal;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(name = "restart", description = "Do a rolling restart of a cluster, with the leader last.")
final class RestartCommand extends ActionCommand {
  RestartCommand() {
    super("restart");
  }

  @Override
  List<String> arguments(Resource before) {
    requireCluster(before);
    if (before.members().size() < 3) {
      Terminal.warn("with fewer than three members, " + before.name() + " stops serving meanwhile");
    }
    return List.of();
  }

  @Override
  Optional<String> result(Resource before, Resource now) {
    return Optional.of(
            "Every member has restarted. %s leads in term %d.".formatted(now.leader(), now.term()))
        .filter(unused -> isSettled(now));
  }
}
