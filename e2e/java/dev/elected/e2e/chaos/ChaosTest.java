package dev.elected.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Fleet;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Session;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Rounds of seeded faults under writing clients. After each, every cluster must be whole again. */
@Tag("chaos")
@Isolated
@EndToEnd
class ChaosTest {
  /** Longer than any outage of a round. */
  private static final int SESSION_SECONDS = 60;

  private final long seed = Settings.number("SEED", new Random().nextInt(1_000_000));
  private final long wanted = Settings.number("FAULTS", Long.MAX_VALUE);
  private final boolean counting = wanted != Long.MAX_VALUE;
  private final long seconds = Settings.number("CHAOS_SECONDS", counting ? Long.MAX_VALUE : 300);

  @Test
  void losesNoWriteOrSessionAndAlwaysReturnsToReady(Scene scene) {
    System.out.println("chaos: SEED=" + seed);
    var fleet = new Fleet(scene, Engine.every());
    var injector = new Injector(fleet);
    List<Session> sessions =
        fleet.clusters().stream()
            .filter(cluster -> !cluster.engine().equals(Engine.KUDU))
            .map(cluster -> scene.own(Session.of(cluster, SESSION_SECONDS)))
            .toList();
    var schedule = new Schedule(seed, Sandbox.nodes().size());
    long start = System.nanoTime();
    try {
      while (fewestFaults(fleet, injector) < wanted && secondsSince(start) < seconds) {
        Round round = schedule.next();
        System.out.printf(
            "chaos: %4d s  size %d  %s%n", secondsSince(start), round.size(), round.faults());
        play(round, injector);
        fleet.each(Cluster::awaitMoves);
        fleet.verify();
        sessions.forEach(Session::verify);
        fleet.each(cluster -> scene.leadersOf(cluster).verify());
      }
      Operator.awaitLeader();
    } finally {
      System.out.printf("chaos: SEED=%d ran for %d s%n", seed, secondsSince(start));
      for (Cluster cluster : fleet.clusters()) {
        System.out.printf(
            "chaos: %s: %d faults, %d acknowledged writes, %d terms with a leader%n       %s%n",
            cluster.engine(),
            injector.total(cluster),
            fleet.writer(cluster).acknowledged(),
            scene.leadersOf(cluster).termsWithALeader(),
            injector.counts(cluster));
      }
    }
    assertThat(fewestFaults(fleet, injector))
        .as("faults for each engine")
        .isGreaterThanOrEqualTo(counting ? wanted : 1);
  }

  private static void play(Round round, Injector injector) {
    for (int i = 0; i < round.faults().size(); i++) {
      if (i > 0) {
        Wait.lasting(round.pause());
      }
      injector.inject(round.faults().get(i), round);
    }
  }

  private static long fewestFaults(Fleet fleet, Injector injector) {
    return Collections.min(fleet.read(injector::total).values());
  }

  private static long secondsSince(long start) {
    return Duration.ofNanos(System.nanoTime() - start).toSeconds();
  }
}
