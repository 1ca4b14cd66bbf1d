package dev.elected.cluster.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Storage;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.Specs;
import dev.elected.cluster.resources.Claims;
import dev.elected.engine.ServerConfigs;
import dev.elected.kube.MemoryKube;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.plan.Scenes;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    var claim =
        Claims.template(Specs.NAMES, "data-db-1", new Storage.Volume(new Quantity("20Gi"), "old"));
    claim.setStatus(new PersistentVolumeClaimStatusBuilder().withPhase("Bound").build());
    var inventory = new Inventory(Map.of(), Map.of(MemberId.LOWEST, List.of(claim)));
    Storage storage = Specs.spec("storage: {" + after + "}").storage();
    ClusterRecord record =
        ClusterRecord.unfounded("id")
            .with(Scenes.cluster(Scenes.leader(1)).ledger())
            .with(
                new ClusterRecord.Accepted(1, Specs.spec("storage: {" + before + "}"), "old", ""));
    var admission = new MemoryKube(Specs.NAMES.owner());
    admission.admitAs(ServerConfigs.yaml("spec: {storageClassName: default}"));

    ClusterRecord edited =
        new StorageValidator(Specs.snapshot("", Map.of()), admission)
            .accept(record, storage, Optional.empty());

    assertThat(new DiskFit(inventory, edited, storage).misfits().values())
        .hasSize(cause == null ? 0 : 1)
        .allSatisfy(misfit -> assertThat(misfit).contains(cause));
  }
}
