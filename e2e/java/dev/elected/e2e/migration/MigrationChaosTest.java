package dev.elected.e2e.migration;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills the operator and a member, old or new, in each phase and at each old member's turn. {@code
 * SEED} picks the members.
 */
@Tag("chaos")
@Tag("soak")
@Isolated
@EndToEnd
class MigrationChaosTest {
  @ParameterizedTest
  @MethodSource(Engine.GUARDED)
  void completesThoughTheOperatorAndAMemberDieAtEachStep(Engine engine, Scene scene)
      throws Exception {
    long seed = Settings.number("SEED", new Random().nextInt(1_000_000));
    System.out.println("       SEED=" + seed);
    var random = new Random(seed);
    OldRelease old = OldRelease.chart(scene, engine, 3, OldRelease.ready(engine));
    List<Application> clients = Application.of(old);
    Cluster cluster = old.apply();
    Consumer<Predicate<Status>> strikeWhen =
        moment -> {
          cluster.await(
              "to get on",
              moment.or(status -> status.at("/migration/phase").asText().equals("Complete")));
          strike(old, random);
        };
    strikeWhen.accept(status -> !status.at("/members").isEmpty());
    strikeWhen.accept(status -> status.condition("Ready").reason().equals("Following"));
    old.beginCutOver();
    strikeWhen.accept(status -> status.at("/migration/phase").asText().equals("CuttingOver"));
    for (int turn = 1; turn <= old.size(); turn++) {
      int least = turn;
      strikeWhen.accept(
          status ->
              status.at("/migration/oldMembers").findValuesAsText("role").stream()
                      .filter(role -> role.matches("Leaving|Removed"))
                      .count()
                  >= least);
    }
    old.awaitComplete();
    strike(old, random);
    Wait.until(
        "every member to be Ready",
        () -> cluster.pods().stream().filter(Pods::isReady).count() == old.size());
    cluster.awaitReady();
    Application.verify(clients);
    old.verifyNames();
    assertThat(old.pods()).isEmpty();
  }

  private static void strike(OldRelease old, Random random) {
    List<Pod> members =
        Stream.concat(old.pods().stream(), old.cluster().pods().stream())
            .filter(pod -> Pods.isRunning(pod) && !pod.isMarkedForDeletion())
            .toList();
    Pod operator = Operator.awaitRunningLeader();
    Pod victim = members.get(random.nextInt(members.size()));
    boolean deleted = random.nextBoolean();
    System.out.printf(
        "       %s %s: %s%n",
        deleted ? "deleting" : "killing",
        Pods.name(victim),
        old.cluster().status().at("/migration/nextStep").asText());
    // Either may just have ended by itself.
    Sandbox.signal(operator, "KILL");
    if (deleted) {
      API.resource(victim).withGracePeriod(1).delete();
    } else {
      Sandbox.signal(victim, "KILL");
    }
    Pods.delete(List.of(operator));
    Operator.awaitTakeoverFrom(operator);
  }
}
