package dev.elected.e2e.bench;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Fleet;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Session;
import dev.elected.e2e.support.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What real clients feel of restarts and resizes, with every core kept busy. */
class SessionBench extends Bench {
  private static final int CHANGES = (int) Settings.number("CHANGES", 20);
  private static final double LONGEST_PAUSE = 5;

  @Test
  void measure(Scene scene) {
    var fleet = new Fleet(scene, Engine.guarded());
    for (int core = 0; core < Runtime.getRuntime().availableProcessors(); core++) {
      scene.own(Bench.busyCore());
    }
    Map<Cluster, Map<String, Session>> clients = fleet.read(SessionBench::clientsOf);
    clients.values().forEach(own -> own.values().forEach(scene::own));

    fleet.each(cluster -> disturb(cluster, clients.get(cluster)));

    for (Cluster cluster : fleet.clusters()) {
      clients
          .get(cluster)
          .forEach(
              (name, client) -> {
                Figures.total(name + ": sessions lost", client.sessionsLost(), "", 0);
                Figures.limitWorst(name + ": pause", "s", LONGEST_PAUSE);
              });
    }
  }

  private static Map<String, Session> clientsOf(Cluster cluster) {
    Engine engine = cluster.engine();
    Map<String, String> addresses =
        Map.of(
            " on the Service",
                "%s%s.%s.svc:%d"
                    .formatted(engine.scheme(), cluster.name(), cluster.namespace(), engine.port()),
            " on the members' names", cluster.endpointsFor(3));
    Map<String, Function<String, Session>> libraries =
        engine.equals(Engine.ETCD)
            ? Map.of("jetcd", Session::jetcd)
            : Map.of("Curator", Session::curator, "kazoo", Session::kazoo);
    Map<String, Session> clients = new TreeMap<>();
    libraries.forEach(
        (library, connect) ->
            addresses.forEach(
                (way, address) -> clients.put(library + way, connect.apply(address))));
    return clients;
  }

  /** Resizes come in pairs, so that every restart is one of three members. */
  private static void disturb(Cluster cluster, Map<String, Session> clients) {
    clients.values().forEach(Session::takeLongestPause);
    for (int change = 0; change < CHANGES; change += 2) {
      for (String edit :
          List.of(
              restart(change),
              restart(change + 1),
              change % 4 == 0 ? "replicas: 5" : "replicas: 4",
              "replicas: 3")) {
        cluster.edit(edit);
        await(cluster.resource(), status -> status.is("Ready"));
        System.out.println("       " + cluster.engine() + " after " + edit);
        clients.forEach((name, client) -> Figures.add(name + ": pause", client.takeLongestPause()));
      }
    }
  }

  private static String restart(int number) {
    return "podTemplate: {metadata: {labels: {restart: '%d'}}}".formatted(number);
  }
}
