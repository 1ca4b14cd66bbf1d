package dev.elected.e2e.move;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.ops.PlanTest;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.OnSharedCluster;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** A move that cannot work says why, touches no member, and ends when it is taken back. */
@MethodSource(Engine.LIGHT)
class StalledMoveTest extends OnSharedCluster {
  private void stalls(Runnable ask, String reason, String cause, Runnable takeBack) {
    Map<String, String> lives = cluster.lives();
    try (var move = new MoveWatch(cluster)) {
      ask.run();
      cluster.await(
          "to say " + cause,
          status ->
              status.condition("Stalled").reason().equals(reason)
                  && status.condition("Stalled").message().contains(cause));
      takeBack.run();
      assertThat(move.awaitEnd()).isEmpty();
    }
    assertThat(cluster.lives()).isEqualTo(lives);
  }

  private void withdraw() {
    cluster.kubectl("annotate", "ec", cluster.name(), "elected.dev/replace-").succeeded();
  }

  @Test
  @Order(1)
  void refusesASizeThatTheDataDoesNotFit() {
    assumeTrue(engine.equals(Engine.ETCD));
    stalls(
        () -> cluster.edit("storage: {size: 100Mi}"),
        "StorageShrink",
        "needs at least",
        () -> cluster.edit("storage: {size: 8Gi}"));
    stalls(
        () -> cluster.edit("storage: {log: {size: 20Mi}}"),
        "StorageShrink",
        "log.size is 20Mi",
        () -> cluster.edit("storage: {log: null}"));
  }

  @Test
  @Order(2)
  void stallsAtTheSpareForAClassThatDoesNotExist() {
    String typo = "storage: {storageClassName: fats}";
    assertThat(PlanTest.plan(cluster.namespace(), engine, typo).succeeded())
        .contains("SpareCannotStart", "no storage class fats");
    stalls(
        () -> cluster.edit(typo),
        "SpareCannotStart",
        "\"fats\" not found",
        () -> cluster.edit("storage: {storageClassName: null}"));
  }

  @Test
  @Order(3)
  void stallsAtTheSpareForANodeThatDoesNotExist() {
    stalls(
        () -> cluster.askToReplace(2, "node=node9").accepted(),
        "SpareCannotStart",
        "on node node9",
        this::withdraw);
  }

  @Test
  @Order(4)
  @Tag("soak")
  void stallsAtTheSpareForALogDiskThatCannotWork() {
    stalls(
        () -> cluster.edit("storage: {log: {storageClassName: fats}}"),
        "SpareCannotStart",
        "\"fats\" not found",
        () -> cluster.edit("storage: {log: null}"));
  }

  @Test
  @Order(4)
  @Tag("soak")
  void stallsAtTheSpareForAQuotaThatHasNoRoomForTheLogClaims(Scene scene) {
    Map<String, String> lives = cluster.lives();
    scene
        .quota("persistentvolumeclaims: 6")
        .during(
            () -> {
              try (var move = new MoveWatch(cluster)) {
                cluster.edit("storage: {log: {size: 1Gi}}");
                cluster.await(
                    "to name the quota", status -> status.words().contains("exceeded quota"));
                cluster.edit("storage: {log: null}");
                assertThat(move.awaitEnd()).isEmpty();
              }
            });
    assertThat(cluster.lives()).isEqualTo(lives);
  }

  @Test
  @Order(4)
  @Tag("soak")
  void keepsTheDiskOfAMemberThatRestartsWhileItsMoveIsStalled() {
    Map<String, String> claims = cluster.claims();
    cluster.askToReplace(2, "node=node9").accepted();
    cluster.awaitReason("Stalled", "SpareCannotStart");
    String life = Pods.life(cluster.pod(2));

    cluster.ask("restart").accepted();
    Wait.until("member 2 to restart", () -> !Pods.life(cluster.awaitPod(2)).equals(life));
    cluster.awaitReason("Stalled", "SpareCannotStart");
    withdraw();

    cluster.awaitReady();
    assertThat(cluster.claims()).isEqualTo(claims);
  }

  @Test
  @Order(5)
  @Tag("soak")
  void followsARevertHalfway() {
    try (var move = new MoveWatch(cluster)) {
      cluster.edit("storage: {storageClassName: fast}");
      cluster.await("to have moved a member", status -> status.at("/move/waitingIDs").size() == 1);
      cluster.edit("storage: {storageClassName: null}");
      assertThat(move.awaitEnd()).hasSize(2);
    }
    assertThat(MoveTest.classesAndSizes(cluster)).containsOnly("standard 8Gi");
  }
}
