package dev.elected.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replace",
    description = "Delete a member's PVCs, and copy its data anew from the other members.")
final class ReplaceCommand extends ActionCommand {
  @Parameters(index = "1", paramLabel = "MEMBER", description = "The member's pod name or ID.")
  String pod = "";

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask for confirmation.")
  boolean yes;

  private boolean left;

  ReplaceCommand() {
    super("replace");
  }

  @Override
  List<String> arguments(Resource before) {
    requireCluster(before);
    JsonNode member = member(before, pod);
    pod = member.path("podName").asText();
    Terminal.tell(
        """
        This removes %s from %s/%s, deletes its PVCs for good, and copies the data back from the others.
        It waits for as long as that would cost the quorum."""
            .formatted(pod, before.namespace(), before.name()));
    if (!yes) {
      Terminal.confirm(pod);
    }
    return List.of(
        "member=" + member.path("id"),
        "uid=" + before.uid(),
        "incarnation=" + before.incarnation());
  }

  /** The cluster never settles while another member is down, so this one's return counts too. */
  @Override
  Optional<String> result(Resource before, Resource now) {
    Optional<JsonNode> member =
        now.members().stream().filter(one -> one.path("podName").asText().equals(pod)).findFirst();
    left |= member.isEmpty();
    return Optional.of(pod + " serves on a new disk.")
        .filter(unused -> (left && member.filter(Resource::isReady).isPresent()) || isSettled(now));
  }
}
