package dev.elected.plugin;

import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Terminal;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "recover",
    description =
        "Force a new quorum from the newest surviving disk. Can lose the last writes, and deletes the other members' PVCs. Only for a majority that is gone for good.")
final class RecoverCommand extends ActionCommand {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask for confirmation.")
  boolean yes;

  RecoverCommand() {
    super("recover");
  }

  @Override
  List<String> arguments(Resource before) {
    requireCluster(before);
    if (!before.leader().isEmpty()) {
      throw new CommandFailure(
          "%s leads a quorum, so there is nothing to recover; `replace` rebuilds one member"
              .formatted(before.leader()));
    }
    Terminal.tell(
        """
        This restarts %s/%s from the surviving member with the newest data, and deletes and rebuilds the others.
        WRITES THAT ONLY THE LOST MEMBERS HAD ARE LOST, though they were acknowledged.
        If those members can be brought back, do that instead."""
            .formatted(before.namespace(), before.name()));
    if (!yes) {
      Terminal.confirm(before.name());
    }
    return List.of("uid=" + before.uid(), "incarnation=" + before.incarnation());
  }

  @Override
  Optional<String> result(Resource before, Resource now) {
    boolean recovered = now.incarnation() > before.incarnation();
    if (isSettled(now) && !recovered) {
      throw new CommandFailure("the quorum came back by itself, so nothing was recovered");
    }
    return Optional.of(
            "Recovered as incarnation %d. %s leads in term %d."
                .formatted(now.incarnation(), now.leader(), now.term()))
        .filter(unused -> recovered && now.condition("Ready").holds());
  }
}
