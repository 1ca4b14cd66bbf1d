package dev.elected.quorum.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.ConditionType;
import dev.elected.api.Reason;
import dev.elected.cluster.preview.PlanPreview;
import dev.elected.cluster.preview.PreviewReader;
import dev.elected.kube.KubeReader;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * {@code kubectl elected plan} and the real pass, on one simulated cluster, must give one answer.
 */
@Tag("simulation")
class PreviewAgreesTest {
  private record AllRights(KubeReader api) implements PreviewReader {
    @Override
    public <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
      return api.get(type, name);
    }

    @Override
    public <T extends HasMetadata> List<T> list(Class<T> type, Map<String, String> labels) {
      return api.list(type, labels);
    }

    @Override
    public JsonNode dryRun(HasMetadata pod) {
      return api.dryRun(pod);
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ETCD      | replicas: 4                                             |
          ZOOKEEPER | config: {maxClientCnxns: 300}                           |
          ETCD      | replicas: 5                                             | NAME_CONFLICT
          ETCD      | version: 3.7.1                                          | UNSUPPORTED_VERSION
          ETCD      | storage: {size: 1Gi, whenDeleted: Retain}               |
          ETCD      | storage: {size: 8, whenDeleted: Retain}                 | INVALID_SPEC
          ETCD      | auth: {rootPasswordSecretRef: {name: none, key: k}}     | SECRET_UNUSABLE
          ETCD      | tls: {caSecretRef: {name: none}}                        | SECRET_UNUSABLE
          ETCD      | tls: {dnsNames: [no_name]}                              | INVALID_SPEC
          ETCD      | service: {labels: {elected.dev/role: x}}                | INVALID_SPEC
          ETCD      | podTemplate: {spec: {hostNetwork: true}}                | INVALID_SPEC
          ETCD      | backup: {schedule: 99 * * * *}                          | INVALID_SPEC
          ZOOKEEPER | config: {dataDir: /x}                                   | INVALID_SPEC
          ZOOKEEPER | config: {sessionRequireClientSASLAuth: true}            | INVALID_SPEC
          ZOOKEEPER | preferredLeaderID: 1                                    | INVALID_SPEC
          """)
  void refusesJustWhatTheOperatorDoesInTheSameWords(Model model, String edit, Reason refusal) {
    PassHistory history = PassHistory.settled(model);
    SimulatedApi api = history.operator.api;
    api.create(new ServiceBuilder().withNewMetadata().withName("db-5").endMetadata().build());

    history.operator.edit(edit);
    PlanPreview preview = PlanPreview.of(api.resource, new AllRights(api));
    history.operator.work();

    Optional<Condition> stalled =
        ConditionType.STALLED.trueIn(history.operator.status().conditions());
    assertThat(preview.refused() ? preview.reason() : null).isEqualTo(refusal);
    assertThat(stalled.map(it -> it.getReason() + it.getMessage()))
        .isEqualTo(Optional.ofNullable(refusal).map(it -> it.title() + preview.message()));
  }
}
