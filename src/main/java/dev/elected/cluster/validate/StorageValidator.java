package dev.elected.cluster.validate;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.Storage;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.StorageEdit;
import dev.elected.cluster.resources.ClaimSizes;
import dev.elected.cluster.resources.Claims;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.DataSize;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.LogDisks;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Accepts or refuses {@code spec.storage}, and notes what an edit of it asks for. */
record StorageValidator(ClusterSnapshot snapshot, KubeReader kube) {
  /** For a spec that is new. Returns the record with its edit. */
  ClusterRecord accept(ClusterRecord record, Storage storage, Optional<DataSize> data) {
    Map<String, Storage.Volume> before =
        record.acceptedSpec().map(last -> last.storage().volumes()).orElseGet(TreeMap::new);
    StorageEdit edit = record.storageEdit();
    for (var entry : storage.volumes().entrySet()) {
      String name = entry.getKey();
      Storage.Volume volume = entry.getValue();
      if (volume.size().compareTo(new Quantity("1Mi")) < 0) {
        throw Refusal.invalid(
            "%s.size is %s, which is less than 1Mi. Give a unit, as in 8Gi."
                .formatted(field(name), volume.size()));
      }
      Optional<Storage.Volume> last = Optional.ofNullable(before.get(name));
      if (last.filter(old -> old.size().compareTo(volume.size()) <= 0).isEmpty()) {
        edit = edit.withShrunk(name);
      }
      String named = requireNonNullElse(volume.storageClassName(), "");
      if (!named.equals(last.map(Storage.Volume::storageClassName).orElse(""))) {
        edit =
            edit.withClass(
                name, volume.storageClassName() == null ? defaultClass(name, volume) : named);
      }
    }
    if (edit.shrunk().contains("data")) {
      data.ifPresent(size -> requireRoom(storage, size.total()));
    }
    Storage.Volume log = storage.log();
    long reserve = snapshot.engine().logReserve();
    if (log != null
        && edit.shrunk().contains("log")
        && record.accepted().isPresent()
        && log.size().getNumericalAmount().longValue() < reserve) {
      throw new Refusal(
          Reason.STORAGE_SHRINK,
          "spec.storage.log.size is %s, and %s needs at least %dMi. No member is touched; set it back, or higher."
              .formatted(log.size(), snapshot.engine().name(), (reserve >> 20) + 1));
    }
    return withFoundersLogs(record.withStorageEdit(edit), storage);
  }

  /** Admission fills it in, and no right to read classes is needed. */
  private String defaultClass(String name, Storage.Volume volume) {
    PersistentVolumeClaim trial = Claims.template(snapshot.names(), name, volume);
    trial.getMetadata().setName(null);
    trial.getMetadata().setGenerateName(name + "-" + snapshot.names().name() + "-");
    return kube.dryRun(trial).at("/spec/storageClassName").asText();
  }

  /** A quarter more leaves room for the file system, and for the first writes. */
  private void requireRoom(Storage storage, long data) {
    long needed = data + data / 4 + (storage.log() == null ? snapshot.engine().logReserve() : 0);
    if (storage.size().getNumericalAmount().longValue() < needed
        && new ClaimSizes(snapshot, storage).anyIsLarger()) {
      throw new Refusal(
          Reason.STORAGE_SHRINK,
          "spec.storage.size is %s, and the data of %dMi needs at least %dMi. No member is touched; set it back, or higher."
              .formatted(storage.size(), data >> 20, (needed >> 20) + 1));
    }
  }

  /** Founders that have never had their volumes can still be given others. */
  private ClusterRecord withFoundersLogs(ClusterRecord record, Storage storage) {
    Ledger ledger = record.ledger();
    return ledger.founders() > 0
            && ledger.allFounding()
            && Claims.allLackAVolume(snapshot.inventory())
        ? record.with(ledger.with(LogDisks.of(ledger.ids(state -> true), storage.log() != null)))
        : record;
  }

  /** Notes each class whose claims are too small, and cannot grow. */
  ClusterRecord withFixedClasses(ClusterRecord record, Storage storage) {
    StorageEdit edit = record.storageEdit();
    for (PersistentVolumeClaim grown : new ClaimSizes(snapshot, storage).grown()) {
      try {
        if (!edit.fixedClasses().contains(DiskFit.classOf(grown))) {
          kube.dryRunUpdate(grown);
        }
      } catch (KubernetesClientException refusal) {
        // Any other refusal meets the real update too, which reports it.
        edit =
            ClaimSizes.classCannotGrow(refusal)
                ? edit.withFixedClass(DiskFit.classOf(grown))
                : edit;
      }
    }
    return record.withStorageEdit(edit);
  }

  static String field(String volume) {
    return volume.equals("data") ? "spec.storage" : "spec.storage." + volume;
  }
}
