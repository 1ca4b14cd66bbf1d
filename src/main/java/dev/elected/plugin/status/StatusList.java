package dev.elected.plugin.status;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.kubectl.StatusCondition;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Table;
import dev.elected.plugin.output.Terminal;
import dev.elected.plugin.output.Terminal.Tone;
import dev.elected.support.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code status} shows with no name: a line for each cluster and group. */
public record StatusList(List<Resource> resources, boolean allNamespaces) {

  /** A user may have the right to read only one kind. */
  public static StatusList read(Kubectl kubectl, boolean allNamespaces) {
    var lookups =
        Stream.of(ResourceKind.values())
            .map(kind -> Kubectl.inBackground(() -> all(kubectl, kind, allNamespaces)))
            .toList();
    List<Resource> found = new ArrayList<>();
    List<CommandFailure> failures = new ArrayList<>();
    for (var lookup : lookups) {
      try {
        found.addAll(Kubectl.resultOf(lookup));
      } catch (CommandFailure failure) {
        failures.add(failure);
      }
    }
    if (failures.size() == lookups.size()) {
      throw failures.get(0);
    }
    failures.forEach(failure -> Terminal.warn(failure.message()));
    found.sort(Comparator.comparing(Resource::namespace));
    return new StatusList(found, allNamespaces);
  }

  private static List<Resource> all(Kubectl kubectl, ResourceKind kind, boolean allNamespaces) {
    return kubectl
        .json("get", kind.type(), "--all-namespaces=" + allNamespaces, "-o", "json")
        .path("items")
        .valueStream()
        .map(item -> new Resource(kind, item))
        .toList();
  }

  public ObjectNode json() {
    ObjectNode list = Json.object();
    ArrayNode items = list.putArray("items");
    for (Resource one : resources) {
      ObjectNode item = items.addObject().put("kind", one.kind().title());
      item.put("namespace", one.namespace()).put("name", one.name()).put("type", type(one));
      item.put("ready", one.condition("Ready").holds() && one.isObserved());
      item.put("state", state(one)).put("term", one.term());
      if (!one.leader().isEmpty()) {
        item.set("leader", one.json().at("/status/leader"));
      }
      item.put("readyMembers", ready(one)).put("members", one.members().size());
      trouble(one).ifPresent(cause -> item.put("message", cause.message()));
    }
    return list;
  }

  public String text() {
    Table table = new Table();
    add(table, Tone.STRONG, "NAMESPACE", "NAME", "TYPE", "STATE", "MEMBERS", "LEADER", "TERM");
    for (Resource one : resources) {
      add(
          table,
          trouble(one).isPresent() ? Tone.BAD : Tone.PLAIN,
          one.namespace(),
          one.kind().shortName() + "/" + one.name(),
          type(one),
          state(one),
          ready(one) + "/" + one.members().size(),
          one.leader().isEmpty() ? "-" : one.leader(),
          Long.toString(one.term()));
    }
    return table.toString();
  }

  private void add(Table table, Tone tone, String... cells) {
    table.add(tone, Stream.of(cells).skip(allNamespaces ? 0 : 1).toArray(String[]::new));
  }

  private static String type(Resource one) {
    return one.text(one.kind() == ResourceKind.CLUSTER ? "/spec/engine" : "/spec/mode");
  }

  /** One that serves and yet needs a person does not read as Ready. */
  private static String state(Resource one) {
    return trouble(one)
        .map(StatusCondition::reason)
        .orElseGet(() -> Summary.state(one, one.condition("Ready")));
  }

  private static Optional<StatusCondition> trouble(Resource one) {
    return Stream.of("Stalled", "Degraded")
        .map(one::condition)
        .filter(StatusCondition::holds)
        .findFirst();
  }

  private static long ready(Resource one) {
    return one.members().stream().filter(Resource::isReady).count();
  }
}
