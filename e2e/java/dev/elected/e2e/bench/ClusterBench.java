package dev.elected.e2e.bench;

import static dev.elected.e2e.support.Kube.API;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.LeaderWatch;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Creating, resizing and restarting, beside a plain StatefulSet and beside the least that can be.
 */
class ClusterBench extends Bench {
  private static final Duration STRICT_CHECK = Duration.ofSeconds(5);
  private static final Duration DNS_CACHE = Duration.ofSeconds(30);
  private static final Duration STAGGER = Duration.ofSeconds(15);

  // The static clusters mostly wait for DNS, so a few can overlap. Ten would slow each other.
  private static final int STATICS_AT_ONCE = (int) Settings.number("STATICS_AT_ONCE", 3);

  @Test
  void measure(Scene scene) {
    for (Engine engine : Engine.guarded()) {
      for (int run = 0; run < Figures.REPEATS; run++) {
        floor(engine, scene, run);
        elected(engine, scene, run);
      }
    }
    ExecutorService lanes = Executors.newFixedThreadPool(STATICS_AT_ONCE);
    List<CompletableFuture<Void>> statics = new ArrayList<>();
    for (int run = 0; run < Figures.REPEATS; run++) {
      for (Engine engine : Engine.guarded()) {
        var cluster = new Baseline(engine, scene.namespace(), engine + "-static" + run, false);
        statics.add(CompletableFuture.runAsync(() -> plain(cluster), lanes));
        Wait.lasting(STAGGER);
      }
    }
    lanes.shutdown();
    statics.forEach(CompletableFuture::join);
    Engine.guarded().forEach(ClusterBench::compare);
  }

  private static void compare(Engine engine) {
    boolean etcd = engine.equals(Engine.ETCD);
    Figures.compare(engine + ": create three", engine + " floor create", "floor", 1.3);
    Figures.compare(engine + ": grow 3 to 5", engine + " floor grow", "floor", 1.3);
    Figures.compare(
        engine + ": grow and shrink back", engine + " static resize", "static", etcd ? 1 : 0.25);
    Figures.limitWorst(engine + ": restarts in a resize", "", 0);
    Figures.compare(engine + ": rolling restart", engine + " static restart", "static", 1 / 3.0);
    Figures.limit(engine + ": leader changes in it", "", 1);
    Figures.compare(
        engine + ": longest write pause in it", engine + " crash pause", "crash", etcd ? 0.2 : 1);
  }

  private static void elected(Engine engine, Scene scene, int run) {
    var cluster = new Cluster(engine, scene.namespace(), engine + "-elected" + run);
    String manifest = manifest(cluster, "storage: {whenDeleted: Delete}");
    Figures.time(
        engine + ": create three",
        () -> {
          API.resource(manifest).inNamespace(scene.namespace()).create();
          await(cluster.resource(), status -> status.is("Ready"));
        });
    Wait.lasting(STRICT_CHECK); // The founders' own wait is no part of growing.
    Map<String, String> lives = cluster.lives();
    Figures.time(
        engine + ": grow and shrink back",
        () -> {
          Figures.time(engine + ": grow 3 to 5", () -> edit(cluster, "replicas: 5"));
          edit(cluster, "replicas: 3");
        });
    lives.entrySet().removeAll(cluster.lives().entrySet());
    Figures.add(engine + ": restarts in a resize", lives.size());

    // Timed with no clients, as the static cluster's is.
    Figures.time(engine + ": rolling restart", () -> restart(cluster, "once"));

    try (var pauses = new Pauses(cluster);
        var leaders = new LeaderWatch(cluster.resource())) {
      Figures.add(
          engine + ": longest write pause in it", pauses.during(() -> restart(cluster, "twice")));
      Figures.add(engine + ": leader changes in it", leaders.termsWithALeader() - 1);
      Status before = cluster.status();
      Figures.add(
          engine + " crash pause",
          pauses.during(
              () -> {
                Pods.crash(cluster.pod(before.leaderId()));
                cluster.awaitLeaderAfter(before.term());
              }));
    }

    cluster.delete();
  }

  private static void restart(Cluster cluster, String label) {
    edit(cluster, "podTemplate: {metadata: {labels: {restarted: %s}}}".formatted(label));
  }

  private static void edit(Cluster cluster, String spec) {
    cluster.edit(spec);
    await(cluster.resource(), status -> status.is("Ready"));
  }

  private static void floor(Engine engine, Scene scene, int run) {
    var three = new Baseline(engine, scene.namespace(), engine + "-floor" + run, true);
    Figures.time(engine + " floor create", () -> three.create(3));
    List<Baseline> more =
        Stream.of("a", "b")
            .map(suffix -> new Baseline(engine, scene.namespace(), three.name() + suffix, true))
            .toList();
    long start = System.nanoTime();
    more.forEach(single -> single.create(1));
    Figures.add(
        engine + " floor grow",
        Figures.secondsSince(start) + (engine.equals(Engine.ETCD) ? STRICT_CHECK.toSeconds() : 0));
    Stream.concat(Stream.of(three), more.stream()).parallel().forEach(Baseline::delete);
  }

  /** Each change starts with nothing stale in DNS. */
  private static void plain(Baseline cluster) {
    Engine engine = cluster.engine();
    cluster.create(3);
    Wait.lasting(DNS_CACHE);
    Figures.time(engine + " static restart", () -> cluster.restart(3));
    Wait.lasting(DNS_CACHE);
    Figures.time(
        engine + " static resize",
        () -> {
          cluster.resize(3, 5);
          cluster.resize(5, 3);
        });
    cluster.delete();
  }
}
