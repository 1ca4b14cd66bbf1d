package dev.elected.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.output.CommandFailure;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "switchover", description = "Move leadership, and wait for the new leader.")
final class SwitchoverCommand extends ActionCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "MEMBER",
      description = "The next leader's pod or ID; by default the best other member.")
  String successor = "";

  SwitchoverCommand() {
    super("switchover");
  }

  @Override
  List<String> arguments(Resource before) {
    if (successor.isEmpty()) {
      return List.of();
    }
    JsonNode member = member(before, successor);
    successor = member.path("podName").asText();
    if (successor.equals(before.leader())) {
      throw new CommandFailure(successor + " leads already");
    }
    return List.of(
        before.kind() == ResourceKind.CLUSTER ? "member=" + member.path("id") : "pod=" + successor);
  }

  @Override
  Optional<String> result(Resource before, Resource now) {
    String leads = now.leader() + " leads in term " + now.term() + ".";
    boolean moved = !now.leader().isEmpty() && !now.leader().equals(before.leader());
    if (moved && (successor.isEmpty() || successor.equals(now.leader()))) {
      return Optional.of(leads);
    }
    boolean over =
        now.kind() == ResourceKind.CLUSTER
            ? isSettled(now) || now.activity().message().startsWith("The switchover is dropped")
            : !now.leader().isEmpty() && now.term() > before.term();
    if (over) {
      throw new CommandFailure(
          "leadership did not move as asked: " + leads + " `events` says why.");
    }
    return Optional.empty();
  }
}
