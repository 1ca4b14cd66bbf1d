package dev.elected.cluster.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.Storage;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.Specs;
import dev.elected.cluster.resources.Claims;
import dev.elected.engine.ServerConfigs;
import dev.elected.kube.MemoryKube;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.plan.Scenes;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which edits of storage rebuild a member whose claim has 20Gi in the class "old". */
class DiskFitTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          size: 20Gi                        | size: 20Gi                        |
          size: 20Gi                        | size: 20480Mi                     |
          size: 20Gi                        | size: 30Gi                        |
          size: 20Gi                        | size: 10Gi                        | size is 10Gi, not 20Gi
          # Someone else has grown the claim.
          size: 8Gi                         | size: 8Gi                         |
          size: 8Gi                         | size: 10Gi                        |
          size: 20Gi                        | size: 20Gi, storageClassName: old |
          size: 20Gi                        | size: 20Gi, storageClassName: new | class "new", not "old"
          size: 20Gi, storageClassName: old | size: 20Gi                        | class "default", not "old"
          # A restore has given it another class.
          size: 20Gi, storageClassName: new | size: 20Gi, storageClassName: new |
          size: 20Gi                        | size: 20Gi, log: {size: 1Gi}      | log was added
          """)
  void rebuildsOnlyForAnEditThatTheClaimCannotFollow(String before, String after, String cause) {
    assertThat(misfitsAfter(before, after))
        .hasSize(cause == null ? 0 : 1)
        .allSatisfy(misfit -> assertThat(misfit).contains(cause));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"size: 4Gi", "size: 8Gi, storageClassName: typo", "size: 8Gi, log: {size: 1Gi}"})
  void rebuildsNothingAfterARevert(String edit) {
    assertThat(misfitsAfter("size: 8Gi", edit, "size: 8Gi")).isEmpty();
  }

  private static Collection<String> misfitsAfter(String settled, String... edits) {
    var claim =
        Claims.template(Specs.NAMES, "data-db-1", new Storage.Volume(new Quantity("20Gi"), "old"));
    claim.setStatus(new PersistentVolumeClaimStatusBuilder().withPhase("Bound").build());
    var inventory = new Inventory(Map.of(), Map.of(MemberId.LOWEST, List.of(claim)));
    ClusterSnapshot blank = Specs.snapshot("", Map.of());
    var snapshot =
        new ClusterSnapshot(
            blank.resource(), blank.names(), blank.engine(), inventory, List.of(), blank.now());
    var admission = new MemoryKube(Specs.NAMES.owner());
    admission.admitAs(ServerConfigs.yaml("spec: {storageClassName: default}"));
    ClusterSpec spec = Specs.spec("storage: {" + settled + "}");
    ClusterRecord record =
        ClusterRecord.unfounded("id").with(Scenes.cluster(Scenes.leader(1)).ledger());
    for (String edit : edits) {
      record = record.with(new ClusterRecord.Accepted(1, spec, "old", ""));
      spec = Specs.spec("storage: {" + edit + "}");
      record =
          new StorageValidator(snapshot, admission)
              .accept(record, spec.storage(), Optional.empty());
    }
    return new DiskFit(inventory, record, spec.storage()).misfits().values();
  }
}
