package dev.elected.e2e.bench;

import dev.elected.e2e.migration.Application;
import dev.elected.e2e.migration.OldRelease;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Scene;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * The longest pause that clients see in a migration, beside that in a switchover of the cluster
 * that came of it. A lost write, session or lock fails it.
 */
class MigrationBench extends Bench {
  @Test
  void measure(Scene scene) throws Exception {
    for (Engine engine : Engine.guarded()) {
      Set<String> names = new LinkedHashSet<>();
      for (int run = 0; run < Figures.REPEATS; run++) {
        try (Scene own = scene.another()) {
          OldRelease old = OldRelease.chart(own, engine, 3, OldRelease.ready(engine));
          List<Application> clients = Application.of(old);
          Cluster cluster = old.apply();
          old.awaitPhase("Following");
          old.beginCutOver();
          long start = System.nanoTime();
          long term = old.awaitComplete().term();
          Figures.add(engine + ": cut-over", Figures.secondsSince(start));
          clients.forEach(
              client -> Figures.add("Pause in a migration: " + client, client.takeLongestPause()));
          Application.verify(clients);
          cluster.ask("switchover").accepted();
          cluster.awaitLeaderAfter(term);
          cluster.awaitReady();
          clients.forEach(
              client -> Figures.add("switchover: " + client, client.takeLongestPause()));
          Application.verify(clients);
          clients.forEach(client -> names.add(client.toString()));
        }
      }
      Figures.note(engine + ": cut-over", "s");
      names.forEach(
          name ->
              Figures.compare(
                  "Pause in a migration: " + name, "switchover: " + name, "switchover", 2));
    }
  }
}
