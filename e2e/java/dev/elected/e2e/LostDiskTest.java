package dev.elected.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.e2e.support.Disks;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.OnSharedCluster;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Members that lose their data, and changes that are asked for at a bad time. */
@MethodSource(Engine.EACH)
class LostDiskTest extends OnSharedCluster {
  @Test
  @Order(1)
  void replacesMemberOneWhenItsClaimIsDeleted() {
    assumeTrue(Engine.light().contains(engine));
    rebuildsOnly(1, () -> Disks.deleteClaim(cluster, 1));
  }

  @Test
  @Order(2)
  void replacesMemberOneWhenItsDiskComesBackBlank() {
    rebuildsOnly(1, () -> Disks.blank(cluster, 1));
  }

  @Test
  @Order(3)
  @Tag("soak")
  void replacesAMemberOnRequest() {
    String claim = Kube.uid(cluster.claim(2).require());
    rebuildsOnly(
        2,
        () -> {
          cluster.askToReplace(2).accepted();
          Wait.until("the old disk to go", () -> !cluster.claims().containsValue(claim));
        });
  }

  @Test
  @Order(3)
  void replacesAMemberThatHangsForTheSetTime() {
    assumeTrue(Engine.light().contains(engine));
    String claim = Kube.uid(cluster.claim(3).require());
    cluster.edit("replaceAfterSeconds: 8");
    rebuildsOnly(
        3,
        () -> {
          var unused = Pods.freeze(cluster.pod(3));
          Wait.until("the old disk to go", () -> !cluster.claims().containsValue(claim));
        });
    cluster.edit("replaceAfterSeconds: null");
  }

  private void rebuildsOnly(int id, Runnable loss) {
    Map<String, String> others = new HashMap<>(cluster.lives());
    others.remove(cluster.podName(id));
    loss.run();
    assertThat(cluster.awaitRecovery().incarnation()).isOne();
    assertThat(cluster.lives()).containsAllEntriesOf(others);
  }

  @Test
  @Order(4)
  void refusesAReplacementMeantForAnotherResource() {
    Map<String, String> claims = cluster.claims();
    assertThat(
            cluster
                .ask("replace", "member=2", "uid=" + UUID.randomUUID(), "incarnation=1")
                .result())
        .isEqualTo("Refused");
    assertThat(cluster.claims()).isEqualTo(claims);
  }

  @Test
  @Order(5)
  void followsATargetThatChangesMidway() {
    assumeTrue(Engine.light().contains(engine));
    Map<String, String> lives = cluster.lives();
    cluster.scale(6);
    cluster.awaitEvents("Warning", "EvenSize");
    Wait.until("a fourth member to be made", () -> cluster.podResource(4).get() != null);
    cluster.scale(3);
    cluster.awaitReady();
    assertThat(cluster.lives()).isEqualTo(lives);
  }

  @Test
  @Order(6)
  void removesNothingWithoutAQuorum() {
    assumeTrue(Engine.light().contains(engine));
    Map<String, String> claims = cluster.claims();
    Pods.freeze(cluster.pod(2))
        .during(
            () ->
                Pods.freeze(cluster.pod(3))
                    .during(
                        () -> {
                          cluster.await(
                              "to name no leader",
                              status -> status.leaderId() == 0 && !status.is("Available"));
                          cluster.scale(1);
                          cluster.await(
                              "to say why it waits",
                              status ->
                                  Set.of("NoLeader", "MemberUnreachable", "QuorumAtRisk")
                                      .contains(status.condition("Progressing").reason()));
                          Wait.until(
                              "member 1 to stop being Ready", () -> !Pods.isReady(cluster.pod(1)));

                          assertThat(cluster.pods()).hasSize(3).noneMatch(Pod::isMarkedForDeletion);
                          assertThat(cluster.claims()).isEqualTo(claims);
                          cluster.scale(3);
                        }));
  }
}
