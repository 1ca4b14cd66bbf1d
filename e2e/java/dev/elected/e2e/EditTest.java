package dev.elected.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.OnSharedCluster;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.RollWatch;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Event;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Edits that roll the members, and edits that must not. */
@MethodSource(Engine.LIGHT)
class EditTest extends OnSharedCluster {
  @Test
  @Order(1)
  void rollsOneMemberAtATimeWithTheLeaderLast() {
    String leader = cluster.awaitReady().leaderPod();
    try (var roll = new RollWatch(cluster)) {
      cluster.edit(
          ("config: {%s: 300}, minReadySeconds: 4, resources: {limits: {memory: 600Mi}, requests: {memory: 200Mi}},"
                  + " podTemplate: {metadata: {labels: {team: blue}}}")
              .formatted(engine.config().harmlessKey()));
      cluster.await("to say Ready", status -> status.is("Ready"));

      assertThat(cluster.pods())
          .hasSize(3)
          .allSatisfy(
              pod -> {
                assertThat(pod.getMetadata().getLabels()).containsEntry("team", "blue");
                assertThat(Kube.json(pod).at("/spec/containers/0/resources/limits/memory").asText())
                    .isEqualTo("600Mi");
              });
      assertThat(roll.order()).hasSize(3).endsWith(leader);
      assertThat(roll.mostAway()).isOne();
      assertThat(roll.shortestGap()).isGreaterThanOrEqualTo(Duration.ofSeconds(4));
    }
    cluster.awaitEvents("Normal", "RestartingMember");
    cluster.edit("minReadySeconds: null");
  }

  @Test
  @Order(2)
  void growsClaimsInPlace() {
    Map<String, String> claims = cluster.claims();
    Map<String, String> lives = cluster.lives();
    cluster.edit("storage: {size: 20Gi}");
    Wait.untilAsserted(
        "the claims to grow",
        () ->
            assertThat(List.of(1, 2, 3))
                .extracting(
                    id ->
                        Kube.json(cluster.claim(id).require())
                            .at("/status/capacity/storage")
                            .asText())
                .containsOnly("20Gi"));

    cluster.awaitReady();
    assertThat(cluster.claims()).isEqualTo(claims);
    assertThat(cluster.lives()).isEqualTo(lives);
  }

  @Test
  @Order(3)
  void refusesAValueThatHoldsASecondSetting() {
    Map<String, String> lives = cluster.lives();
    String key = engine.config().harmlessKey();
    JsonNode before = cluster.status().resource().at("/spec/config").path(key);
    cluster.edit("config: {%s: \"300\\n%s=/tmp\"}".formatted(key, engine.config().ownedKey()));

    assertThat(cluster.awaitReason("Stalled", "InvalidSpec")).contains(key);
    cluster.awaitEvents("Warning", "InvalidSpec");
    assertThat(cluster.status().is("Available")).isTrue();
    cluster.edit("config: {%s: %s}".formatted(key, before.isMissingNode() ? "null" : before));
    cluster.awaitReady();
    assertThat(cluster.lives()).isEqualTo(lives);
  }

  @Test
  @Order(4)
  void stopsAtTheMemberWhoseImageIsMissingAndBringsBackADeletedOne() {
    try (var roll = new RollWatch(cluster)) {
      cluster.edit("image: localhost/missing:1");
      assertThat(cluster.awaitReason("Stalled", "MemberCannotStart"))
          .contains("localhost/missing:1");
      assertThat(roll.order()).hasSize(1);

      int healthy = cluster.status().leaderId();
      Pods.delete(List.of(cluster.pod(healthy)));
      assertThat(cluster.keysOn(healthy)).isNotEmpty();
      assertThat(roll.order())
          .as("%s", cluster.events().stream().map(Event::getMessage).toList())
          .hasSize(2);
    }
    cluster.edit("image: null");
  }

  @Test
  @Order(5)
  @Tag("soak")
  void stopsAtTheMemberThatNoNodeHasRoomFor() {
    boolean hadResources = cluster.status().resource().path("spec").has("resources");
    stallsAtOneMember(
        "resources: {requests: {cpu: 500}}",
        "(?s).*Insufficient cpu.*",
        hadResources ? "resources: {requests: {cpu: null}}" : "resources: null");
  }

  @Test
  @Order(6)
  @Tag("soak")
  void stopsAtTheMemberThatRejectsASetting() {
    String key = engine.config().rejectedKey();
    String value = engine.config().rejectedValue();
    stallsAtOneMember(
        "config: {" + key + ": " + value + "}",
        "(?s).*(" + key + "|" + value + ").*",
        "config: {" + key + ": null}");
  }

  private void stallsAtOneMember(String edit, String cause, String revert) {
    try (var roll = new RollWatch(cluster)) {
      cluster.edit(edit);
      String message = cluster.awaitReason("Stalled", "MemberCannotStart");
      assertThat(roll.order()).hasSize(1);
      assertThat(message).contains(roll.order().get(0)).matches(cause);
      writer.awaitProgress();

      cluster.edit(revert);
      cluster.awaitReady();
      assertThat(roll.order()).as("the revert restarts no healthy member").hasSize(1);
    }
  }
}
