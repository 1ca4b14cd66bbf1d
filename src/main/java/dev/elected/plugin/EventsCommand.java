package dev.elected.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.kubectl.PodInfo;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.Watch;
import dev.elected.plugin.output.Output;
import dev.elected.plugin.output.Terminal;
import dev.elected.plugin.status.EventLine;
import dev.elected.plugin.status.MemberChanges;
import dev.elected.support.Json;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "events",
    description = "Stream steps, changes of leader, and members joining, leaving and restarting.")
final class EventsCommand extends PluginCommand {
  /** Times have whole seconds, and versions are numbers that rise. */
  private static final Comparator<JsonNode> AS_WRITTEN =
      Comparator.comparing((JsonNode event) -> EventLine.of(event).time())
          .thenComparingLong(event -> event.at("/metadata/resourceVersion").asLong());

  @Mixin Output output = new Output();

  @Option(names = "--no-follow", description = "Print the stored Events and exit.")
  boolean once;

  private Set<String> told = Set.of();

  @Override
  public Integer call() throws InterruptedException {
    Resource first = find();
    String events =
        "/api/v1/namespaces/%s/events?fieldSelector=involvedObject.uid%%3D%s"
            .formatted(first.namespace(), first.uid());
    if (once) {
      printNew(flags.kubectl().raw(events).path("items").valueStream().toList());
      return 0;
    }
    var members = new MemberChanges(first);
    try (var changes = new Watch(flags.kubectl(), events, first.path(), first.podsPath())) {
      while (true) {
        printNew(changes.items(events));
        List<PodInfo> pods = changes.items(first.podsPath()).stream().map(PodInfo::new).toList();
        members.in(first.in(changes.items(first.path())), pods).forEach(this::print);
        changes.advance(Duration.ofHours(1));
      }
    }
  }

  private void printNew(List<JsonNode> events) {
    events.stream()
        .filter(event -> !told.contains(key(event)))
        .sorted(AS_WRITTEN)
        .map(EventLine::of)
        .forEach(this::print);
    told = events.stream().map(EventsCommand::key).collect(Collectors.toSet());
  }

  private static String key(JsonNode event) {
    return event.at("/metadata/uid").asText() + "/" + event.path("count").asText();
  }

  private void print(EventLine happening) {
    Terminal.print(output.of(Json.tree(happening), happening::text));
  }
}
