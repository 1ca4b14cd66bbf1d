package dev.elected.e2e.bench;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Scene;
import dev.elected.support.Threads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What our default settings cost a server, against the same one started plainly. The two take short
 * turns, so that the machine's changing speed falls on both alike.
 */
class EngineBench extends Bench {
  private static final Duration TURN = Duration.ofMillis(500);
  private static final int TURNS = 6 * Figures.REPEATS;
  private static final int WARM_UP_TURNS = 8;
  private static final int CLIENTS = 30;

  @ParameterizedTest
  @MethodSource(Engine.EVERY)
  void measure(Engine engine, Scene scene) {
    Cluster cluster = scene.start(engine, "replicas: 3");
    var baseline =
        new Baseline(engine, scene.namespace(), "plain", !engine.equals(Engine.KUDU), false);
    baseline.create(3);
    List<Requests> ours = connect(scene, engine, cluster.pods());
    List<Requests> plain = connect(scene, engine, baseline.pods());

    compare(
        engine + ": time for each write, " + CLIENTS + " clients",
        CLIENTS,
        ours,
        plain,
        Requests::write);
    compare(engine + ": latency of a write", 1, ours, plain, Requests::write);
    compare(
        engine + ": time for each read, " + CLIENTS + " clients",
        CLIENTS,
        ours,
        plain,
        Requests::read);
    compare(engine + ": latency of a read", 1, ours, plain, Requests::read);
  }

  private static List<Requests> connect(Scene scene, Engine engine, List<Pod> pods) {
    return Requests.to(engine, pods).stream().map(scene::own).toList();
  }

  private static void compare(
      String work,
      int clients,
      List<Requests> ours,
      List<Requests> plain,
      Consumer<Requests> request) {
    for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
      for (boolean own : List.of(turn % 2 == 0, turn % 2 != 0)) {
        double seconds = secondsEach(clients, own ? ours : plain, request);
        if (turn >= 0) {
          Figures.add(own ? work : work + ", plain", seconds);
        }
      }
    }
    Figures.compare(work, work + ", plain", "plain", 1.05);
  }

  /** Each client asks the members in turn, and waits for each answer. */
  private static double secondsEach(
      int clients, List<Requests> members, Consumer<Requests> request) {
    var answers = new LongAdder();
    long began = System.nanoTime();
    IntStream.range(0, clients)
        .mapToObj(
            client ->
                CompletableFuture.runAsync(
                    () -> {
                      for (int next = client; System.nanoTime() - began < TURN.toNanos(); next++) {
                        request.accept(members.get(next % members.size()));
                        answers.increment();
                      }
                    },
                    Threads.CALLS))
        .toList()
        .forEach(CompletableFuture::join);
    return Figures.secondsSince(began) / answers.doubleValue();
  }
}
