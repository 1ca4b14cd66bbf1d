package dev.elected.e2e.simulated;

import static dev.elected.e2e.support.Kube.API;

import dev.elected.e2e.group.Group;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import dev.elected.support.Json;
import dev.elected.support.Threads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Many groups in one namespace, each over two simulated pods of its own. */
public final class SimulatedGroups {
  private static final int CLIENTS = 4;

  private final SimulatedNode node;
  private final String namespace;
  private final String prefix;
  private final int size;

  /** Makes the pods. */
  public SimulatedGroups(Scene scene, SimulatedNode node, String prefix, int size) {
    this.node = node;
    this.namespace = scene.namespace();
    this.prefix = prefix;
    this.size = size;
    Wait.until(
        "a ServiceAccount",
        () -> API.serviceAccounts().inNamespace(namespace).withName("default").get() != null);
    forEach(size, index -> List.of("-a", "-b").forEach(side -> runPod(name(index) + side)));
  }

  /** As fast as a few clients can. */
  public static void forEach(int count, IntConsumer work) {
    var next = new AtomicInteger();
    Runnable client =
        () -> {
          for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
            work.accept(index);
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(client, Threads.CALLS))
        .limit(CLIENTS)
        .toList()
        .forEach(CompletableFuture::join);
  }

  public Group group(int index) {
    return new Group(namespace, name(index), name(index));
  }

  private String name(int index) {
    return "%s%04d".formatted(prefix, index);
  }

  public void runPod(String name) {
    node.run(namespace, name, Map.of("app", name.substring(0, name.lastIndexOf('-'))));
  }

  /** With those further spec fields, in YAML. */
  public void create(String spec) {
    forEach(size, index -> API.raw(path(), "POST", group(index).manifest(spec)));
  }

  public void delete() {
    forEach(size, index -> API.raw(path() + "/" + name(index), "DELETE", null));
  }

  public void deletePods(List<String> names) {
    forEach(names.size(), index -> node.delete(namespace, names.get(index)));
  }

  /** By one list, so that no watch of ours loads the API server. */
  public List<Status> statuses() {
    return Json.parse(API.raw(path() + "?resourceVersion=0"))
        .path("items")
        .valueStream()
        .filter(group -> group.at("/metadata/name").asText().startsWith(prefix))
        .map(Status::new)
        .toList();
  }

  public List<Status> awaitAll(String what, Predicate<Status> test) {
    return await(what, all -> all.size() == size && all.stream().allMatch(test));
  }

  public void awaitGone() {
    await("the groups to go", List::isEmpty);
  }

  private List<Status> await(String what, Predicate<List<Status>> test) {
    return Wait.forFleet(what, this::statuses, test);
  }

  private String path() {
    return "/apis/elected.dev/v1/namespaces/" + namespace + "/electedgroups";
  }
}
