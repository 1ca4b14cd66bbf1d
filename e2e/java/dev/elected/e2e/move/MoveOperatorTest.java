package dev.elected.e2e.move;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Fleet;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Session;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Tag("soak")
@Isolated
@EndToEnd
class MoveOperatorTest {
  /** The operator is killed whenever it has stored another step. */
  @Test
  void finishesAMoveThoughTheOperatorKeepsDying(Scene scene) {
    var fleet = new Fleet(scene, Engine.guarded());
    var moves = fleet.read(cluster -> scene.own(new MoveWatch(cluster)));
    var sessions = fleet.read(cluster -> scene.own(Session.of(cluster, 10)));
    fleet.each(cluster -> cluster.edit("storage: {storageClassName: fast, log: {size: 1Gi}}"));

    int deaths = 0;
    while (!fleet.clusters().stream().allMatch(cluster -> cluster.status().is("Ready"))) {
      Pod operator = Operator.awaitRunningLeader();
      var ledgers = fleet.read(cluster -> cluster.status().at("/ledger"));
      Wait.until(
          "another step",
          () ->
              fleet.clusters().stream()
                  .allMatch(
                      cluster ->
                          cluster.status().is("Ready")
                              || !cluster.status().at("/ledger").equals(ledgers.get(cluster))));
      Pods.crash(operator);
      Pods.delete(List.of(operator));
      deaths++;
    }

    System.out.println("       the operator died " + deaths + " times");
    assertThat(deaths).isGreaterThan(5);
    fleet.each(cluster -> assertThat(moves.get(cluster).awaitEnd()).hasSize(3));
    fleet.verify();
    sessions.values().forEach(Session::verify);
    Operator.awaitLeader();
  }

  /** One has its log on a disk of its own by then, and the others have not. */
  @Test
  void startsEveryMemberHalfwayThroughAMoveWithNoOperator(Scene scene) {
    var fleet = new Fleet(scene, Engine.every());
    fleet.each(
        cluster -> {
          cluster.edit("storage: {log: {size: 1Gi}}");
          cluster.await("to move a member", status -> status.at("/move/waitingIDs").size() == 2);
          cluster.await(
              "to have moved a member", status -> status.at("/move/waitingIDs").size() == 1);
          cluster.edit("paused: true");
          cluster.awaitReason("Progressing", "Paused");
        });

    Operator.stop()
        .during(
            () -> {
              fleet.each(cluster -> Pods.delete(cluster.pods()));
              fleet.awaitWrites();
            });

    fleet.each(cluster -> cluster.edit("paused: false"));
    fleet.each(Cluster::awaitReady);
    fleet.verify();
  }
}
