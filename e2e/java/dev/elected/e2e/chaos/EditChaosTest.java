package dev.elected.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Fleet;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Chains of edits with no wait between them. After each, status must tell, and the reverts must
 * heal.
 */
@Tag("chaos")
@Tag("soak")
@EndToEnd
class EditChaosTest {
  private static final Duration SILENCE = Duration.ofMinutes(2);
  private static final int LONGEST_CHAIN = 24;

  private final long seed = Settings.number("SEED", new Random().nextInt(1_000_000));
  private final long wanted = Settings.number("EDITS", 30);

  @Test
  void neverWaitsInSilenceAndHealsOnEveryRevert(Scene scene) {
    System.out.println("edits: SEED=" + seed);
    var fleet = new Fleet(scene, Engine.guarded());
    fleet.each(cluster -> play(cluster, fleet.writer(cluster)));
  }

  private void play(Cluster cluster, Writer writer) {
    var edits = new Edits(cluster, seed);
    int made = 0;
    long longestWait = 0;
    while (made < wanted) {
      List<String> chain = new ArrayList<>();
      for (int left = 1 + edits.below(LONGEST_CHAIN); left > 0 && made < wanted; left--, made++) {
        chain.add(edits.next());
        Wait.lasting(Duration.ofMillis(edits.below(2000)));
      }
      System.out.printf("edits: %s, to %d: %s%n", cluster.engine(), made, chain);
      longestWait = Math.max(longestWait, follow(cluster, EditChaosTest::tells));
      made += edits.revertAll();
      longestWait = Math.max(longestWait, follow(cluster, status -> status.is("Ready")));
      writer.verify();
    }
    System.out.printf(
        "edits: %s: %d edits, %d of them bad, %d acknowledged writes, at most %d s without progress%n",
        cluster.engine(), made, edits.badOnes(), writer.acknowledged(), longestWait);
  }

  private static boolean tells(Status status) {
    return Stream.of("Ready", "Stalled", "Degraded").anyMatch(status::is)
        || status.condition("Progressing").reason().matches("Paused|Hibernated");
  }

  /**
   * Waits for as long as the cluster reaches states that it has not been in, as its pods show them,
   * and returns the most seconds between two. No disk or node is lost here, so no recovery may be
   * advised.
   */
  private static long follow(Cluster cluster, Predicate<Status> done) {
    Set<Object> states = new HashSet<>();
    long progressedAt = System.nanoTime();
    long longest = 0;
    while (true) {
      Status status = cluster.status();
      assertThat(status.words()).doesNotContain("elected.dev/recover");
      Duration still = Duration.ofNanos(System.nanoTime() - progressedAt);
      longest = Math.max(longest, still.toSeconds());
      if (done.test(status)) {
        return longest;
      }
      assertThat(still).as("%s makes no progress: %s", cluster, status.words()).isLessThan(SILENCE);
      if (states.add(cluster.pods().stream().map(EditChaosTest::stateOf).toList())) {
        progressedAt = System.nanoTime();
      }
      Wait.lasting(Duration.ofMillis(500));
    }
  }

  private static String stateOf(Pod pod) {
    return Pods.name(pod)
        + pod.getMetadata().getLabels().get("elected.dev/revision")
        + Pods.isReady(pod);
  }
}
