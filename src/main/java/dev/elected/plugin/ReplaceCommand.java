package dev.elected.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replace",
    description = "Rebuild a member on new PVCs, and on another node if you name one.")
final class ReplaceCommand extends ActionCommand {
  @Parameters(index = "1", paramLabel = "MEMBER", description = "The member's pod name or ID.")
  String pod = "";

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask for confirmation.")
  boolean yes;

  @Option(names = "--node", paramLabel = "NODE", description = "The node to move it to.")
  Optional<String> node = Optional.empty();

  @Option(
      names = "--no-spare",
      description = "Remove it first, and do with one voter fewer until it is back.")
  boolean noSpare;

  private boolean left;

  ReplaceCommand() {
    super("replace");
  }

  @Override
  List<String> arguments(Resource before) {
    requireCluster(before);
    JsonNode member = member(before, pod);
    pod = member.path("podName").asText();
    if (node.filter(name -> name.isBlank() || name.contains(",")).isPresent()) {
      throw new CommandFailure("--node takes the name of one node");
    }
    Terminal.tell(
        """
        This removes %s from %s/%s, deletes its PVCs for good, and copies the data back from the others.
        %s"""
            .formatted(
                pod,
                before.namespace(),
                before.name(),
                noSpare || !Resource.isReady(member)
                    ? "It waits for as long as that would cost the quorum."
                    : "A spare member joins first, and leaves at the end."));
    if (!yes) {
      Terminal.confirm(pod);
    }
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "member=" + member.path("id"),
                "uid=" + before.uid(),
                "incarnation=" + before.incarnation()));
    node.ifPresent(name -> arguments.add("node=" + name.strip()));
    if (noSpare) {
      arguments.add("spare=false");
    }
    return arguments;
  }

  /** The cluster never settles while another member is down, so this one's return counts too. */
  @Override
  Optional<String> result(Resource before, Resource now) {
    Optional<JsonNode> member =
        now.members().stream().filter(one -> one.path("podName").asText().equals(pod)).findFirst();
    left |= member.isEmpty();
    // With --no-spare, others may wait for a spare that has no room.
    boolean spareIsGone = noSpare || !now.json().at("/status/move").has("spareID");
    return Optional.of(pod + " serves on a new disk.")
        .filter(
            unused ->
                (left && spareIsGone && member.filter(Resource::isReady).isPresent())
                    || isSettled(now));
  }
}
