package dev.elected.cluster.preview;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.elected.api.Reason;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.all.Engines;
import dev.elected.quorum.Ids;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.support.CanonicalJson;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test edits a settled cluster of three, which member 3 leads. */
class PlanPreviewTest {
  private static final Map<String, String> VERSIONS =
      Map.of("etcd", "3.5.16", "zookeeper", "3.9.4", "kudu", "1.18.1");

  @ParameterizedTest
  @ValueSource(strings = {"etcd", "zookeeper", "kudu"})
  void anUnchangedSpecHasNoStepEvenBehindARegistryMirror(String engine) {
    PlanPreview preview = preview(engine, "");
    assertThat(preview.steps()).isEmpty();
    assertThat(preview.reason()).isEqualTo(Reason.SETTLED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"etcd", "zookeeper", "kudu"})
  void aResizeRestartsNobody(String engine) {
    for (int size : List.of(1, 7)) {
      PlanPreview preview = preview(engine, "replicas: " + size);
      assertThat(preview.reason()).isEqualTo(Reason.SETTLED);
      assertThat(preview.restarts()).isEmpty();
      assertThat(preview.steps())
          .last()
          .extracting("voters", "tolerates")
          .containsExactly(size, size / 2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"etcd", "zookeeper", "kudu"})
  void aNewImageRestartsTheLeaderLastAndKeepsTheQuorum(String engine) {
    PlanPreview preview = preview(engine, "image: other");
    assertThat(preview.restarts()).containsExactly("c-1", "c-2", "c-3");
    assertThat(preview.steps())
        .extracting(PlanPreview.PreviewStep::tolerates)
        .containsOnly(0, 1)
        .endsWith(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"etcd", "zookeeper", "kudu"})
  void aLogDiskIsAddedBehindASpareWithNoRestart(String engine) {
    PlanPreview preview =
        preview(engine, "storage: {size: 8Gi, whenDeleted: Retain, log: {size: 1Gi}}");
    assertThat(preview.reason()).isEqualTo(Reason.SETTLED);
    assertThat(preview.restarts()).isEmpty();
    assertThat(preview.steps()).extracting(PlanPreview.PreviewStep::tolerates).containsOnly(1);
    assertThat(preview.steps()).doesNotHaveDuplicates();
    assertThat(preview.steps())
        .extracting(PlanPreview.PreviewStep::message)
        .filteredOn(message -> message.startsWith("Taking"))
        .containsExactlyElementsOf(
            Stream.of(1, 2, 3, 4)
                .map("Taking member %d out of the configuration."::formatted)
                .toList());
  }

  @Test
  void growthWaitsForAMemberThatIsDown() {
    PlanPreview preview = preview("etcd", "replicas: 5", 2);
    assertThat(preview.steps()).isEmpty();
    assertThat(preview.message()).isEqualTo("Member 2 does not answer.");
  }

  @Test
  void aMemberThatIsDownRestartsFirst() {
    assertThat(preview("etcd", "image: other", 2).restarts()).containsExactly("c-2", "c-1", "c-3");
  }

  @Test
  void withoutAQuorumNothingIsRemoved() {
    PlanPreview preview = preview("etcd", "replicas: 1", 1, 2, 3);
    assertThat(preview.steps()).isEmpty();
    assertThat(preview.reason()).isEqualTo(Reason.NO_LEADER);
  }

  @Test
  void turningTlsOnTakesThreeRoundsOfRestarts() {
    PlanPreview preview = preview("etcd", "tls: {clientAuth: Required, plaintext: Deny}");
    assertThat(preview.reason()).isEqualTo(Reason.SETTLED);
    assertThat(preview.restarts()).hasSize(9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"etcd", "zookeeper"})
  void turningLoginsOnEndsByRefusingClientsThatHaveNone(String engine) {
    PlanPreview preview = preview(engine, "auth: {}");
    assertThat(preview.reason()).isEqualTo(Reason.SETTLED);
    assertThat(preview.restarts()).hasSize(9);
    assertThat(preview.steps().get(preview.steps().size() - 1).message()).contains("is refused");
  }

  @Test
  void hibernationEndsTheQuorum() {
    PlanPreview preview = preview("zookeeper", "hibernate: true");
    assertThat(preview.reason()).isEqualTo(Reason.HIBERNATED);
    assertThat(preview.steps().get(0).tolerates()).isNegative();
  }

  @ParameterizedTest
  @ValueSource(strings = {"version: 3.10.0", "config: {dataDir: /x}", "preferredLeaderID: 1"})
  void refusesWhatTheOperatorWould(String edit) {
    assertThat(preview("zookeeper", edit).refused()).isTrue();
  }

  private static PlanPreview preview(String engine, String edit, Integer... down) {
    ObjectNode spec =
        yaml(
            "engine: %s, version: %s, replicas: 3, storage: {size: 8Gi, whenDeleted: Retain}"
                .formatted(engine, VERSIONS.get(engine)));
    ClusterSpec accepted = CanonicalJson.MAPPER.convertValue(spec, ClusterSpec.class);
    Revision revision =
        Revision.of(accepted, Engines.named(engine), "mirror.example/all", "", "secret");
    List<MemberState> states =
        Ids.upTo(3).stream().map(id -> MemberState.of(id, MemberState.Phase.VOTING)).toList();
    ClusterRecord record =
        ClusterRecord.unfounded("uid")
            .with(
                Ledger.UNFOUNDED
                    .withSequence(1)
                    .withFounders(3)
                    .withMembers(states)
                    .withGoodRevision(revision.name()))
            .withVersion(accepted.version())
            .with(revision)
            .with(new ClusterRecord.Accepted(1, accepted, revision.name(), ""));

    ObjectNode resource =
        yaml("metadata: {namespace: a, name: c, uid: uid, generation: 2}, status: {term: 4}");
    resource.set("spec", spec.setAll(yaml(edit)));
    ObjectNode status = resource.withObject("/status").put("ledger", CanonicalJson.write(record));
    if (down.length < 2) {
      status.set("leader", yaml("id: 3, podName: c-3"));
    }
    ObjectNode pods = yaml("");
    for (int id = 1; id <= 3; id++) {
      status
          .withArray("members")
          .add(
              yaml(
                  "id: %d, role: %s"
                      .formatted(id, List.of(down).contains(id) ? "Unknown" : "Follower")));
      pods.withArray("items").add(pod(id, revision));
    }
    List<Pod> members =
        pods.get("items")
            .valueStream()
            .map(pod -> CanonicalJson.MAPPER.convertValue(pod, Pod.class))
            .toList();
    return PlanPreview.of(
        CanonicalJson.MAPPER.convertValue(resource, ElectedCluster.class),
        new PodsAndClaims(members));
  }

  private record PodsAndClaims(List<Pod> pods) implements PreviewReader {
    @Override
    public <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
      return Optional.empty();
    }

    @Override
    public <T extends HasMetadata> List<T> list(Class<T> type, Map<String, String> labels) {
      return Stream.<HasMetadata>concat(pods.stream(), pods.stream().map(PodsAndClaims::claimOf))
          .filter(type::isInstance)
          .map(type::cast)
          .toList();
    }

    private static HasMetadata claimOf(Pod pod) {
      return CanonicalJson.MAPPER.convertValue(
          yaml(
              "metadata: {name: data-%s, uid: claim-%1$s}, spec: {resources: {requests: {storage: 8Gi}}}, status: {phase: Bound}"
                  .formatted(pod.getMetadata().getName())),
          PersistentVolumeClaim.class);
    }

    @Override
    public JsonNode dryRun(HasMetadata pod) {
      return Json.object();
    }

    @Override
    public void dryRunUpdate(HasMetadata object) {}

    @Override
    public <T extends HasMetadata> Optional<List<T>> listGlobal(Class<T> type) {
      return Optional.empty();
    }

    @Override
    public Set<String> forbiddenKinds() {
      return Set.of();
    }
  }

  private static JsonNode pod(int id, Revision revision) {
    return yaml(
        "metadata: {name: c-%d, uid: old-%d, labels: {%s: '%s'}}, spec: {}, status: {}"
            .formatted(id, id, ClusterNames.REVISION, revision.name()));
  }

  private static ObjectNode yaml(String fields) {
    try {
      return (ObjectNode) new YAMLMapper().readTree("{" + fields + "}");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
