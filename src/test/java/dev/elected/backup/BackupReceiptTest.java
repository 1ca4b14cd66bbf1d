package dev.elected.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.backup.ElectedBackup;
import dev.elected.backup.pods.BackupDirectory;
import dev.elected.engine.ServerConfigs;
import dev.elected.support.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackupReceiptTest {
  private static ElectedBackup backup(String namespace, String name, String uid, String path) {
    return Json.convert(
        ServerConfigs.yaml(
            """
            {metadata: {namespace: %s, name: %s, uid: %s},
             spec: {clusterRef: {name: db}, destination: {persistentVolumeClaim: {claimName: c}, path: top/}},
             status: {state: Complete, completionTime: t, location: {persistentVolumeClaim: {claimName: c}, path: '%s'}}}"""
                .formatted(namespace, name, uid, path)),
        ElectedBackup.class);
  }

  private static ElectedBackup restored(String namespace, String name, String path) {
    ElectedBackup restored = backup(namespace, name, "bbbbbbbb-0", path);
    String receipt = Json.write(BackupReceipt.of(backup("prod", "b", "aaaaaaaa-0", path), "id"));
    restored.getMetadata().getAnnotations().put(BackupReceipt.ANNOTATION, receipt);
    return restored;
  }

  @ParameterizedTest
  @CsvSource({
    "prod, b, top/prod/db/b-aaaaaaaa-1, true, true, true",
    "staging, b, top/prod/db/b-aaaaaaaa-1, true, true, false",
    "prod, renamed, top/prod/db/b-aaaaaaaa-1, false, false, false",
    "prod, b, top/prod/db/other-aaaaaaaa-1, true, false, false",
    "prod, b, top/prod/db, true, false, false",
    "prod, b, top/prod/db/b-bbbbbbbb-1, true, true, false"
  })
  void countsOnlyForTheBackupsOwnDirectoryAndNoCopyMayPruneIt(
      String namespace,
      String name,
      String path,
      boolean hasRun,
      boolean believed,
      boolean adoptable) {
    ElectedBackup backup = restored(namespace, name, path);

    assertThat(BackupReceipt.hasRunBefore(backup)).isEqualTo(hasRun);
    assertThat(BackupReceipt.on(backup).isPresent()).isEqualTo(believed);
    assertThat(BackupDirectory.isOfPredecessor(backup, backup.getStatus().location()))
        .isEqualTo(adoptable);
  }
}
