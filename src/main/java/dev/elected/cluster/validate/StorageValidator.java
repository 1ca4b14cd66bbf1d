package dev.elected.cluster.validate;

import static java.util.Objects.requireNonNull;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.Storage;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.StorageEdit;
import dev.elected.cluster.resources.ClaimSizes;
import dev.elected.cluster.resources.Claims;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.DataSize;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.LogDisks;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Comparator;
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
      if (!last.equals(Optional.of(volume))) {
        edit = withEdit(edit, name, last, volume);
      }
    }
    ClusterRecord edited = withFoundersLogs(record.withStorageEdit(edit), storage);
    requireRoom(edited, storage, data);
    return edited;
  }

  private StorageEdit withEdit(
      StorageEdit before, String name, Optional<Storage.Volume> last, Storage.Volume volume) {
    Optional<Storage.Volume> claims =
        snapshot.inventory().boundClaims(name).stream()
            .map(claim -> new Storage.Volume(ClaimSizes.size(claim), DiskFit.classOf(claim)))
            .max(Comparator.comparing(Storage.Volume::size));
    StorageEdit edit = before.withBaseline(name, new StorageEdit.Baseline(last, claims));
    Optional<String> named = Optional.ofNullable(volume.storageClassName());
    if (named.equals(last.map(Storage.Volume::storageClassName))
        && !(last.isEmpty() && edit.classes().containsKey(name))) {
      return edit;
    }
    // A revert asks for the class that the claims had, whatever is the default today.
    StorageEdit.Baseline baseline = requireNonNull(edit.baselines().get(name));
    Optional<String> reverted =
        baseline
            .claims()
            .map(Storage.Volume::storageClassName)
            .filter(
                had ->
                    baseline
                        .spec()
                        .filter(old -> named.equals(Optional.ofNullable(old.storageClassName())))
                        .isPresent());
    return edit.withClass(
        name, reverted.or(() -> named).orElseGet(() -> defaultClass(name, volume)));
  }

  /** Admission fills it in, and no right to read classes is needed. */
  private String defaultClass(String name, Storage.Volume volume) {
    PersistentVolumeClaim trial = Claims.template(snapshot.names(), name, volume);
    trial.getMetadata().setName(null);
    trial.getMetadata().setGenerateName(name + "-" + snapshot.names().name() + "-");
    return kube.dryRun(trial).at("/spec/storageClassName").asText();
  }

  /**
   * Throws a {@link Refusal} if new disks would be too small. A quarter more is for the file
   * system.
   */
  void requireRoom(ClusterRecord record, Storage storage, Optional<DataSize> data) {
    long reserve = snapshot.engine().logReserve();
    Storage.Volume log = storage.log();
    if (log != null
        && record.storageEdit().baselines().containsKey("log")
        && !record.ledger().allFounding()) {
      require("log", log.size(), reserve, snapshot.engine().name());
    }
    boolean shrinks =
        snapshot.inventory().boundClaims("data").stream()
            .anyMatch(
                claim ->
                    record.storageEdit().shrinks("data", ClaimSizes.size(claim), storage.size()));
    data.map(DataSize::total)
        .filter(unused -> shrinks)
        .ifPresent(
            bytes ->
                require(
                    "data",
                    storage.size(),
                    bytes + bytes / 4 + (log == null ? reserve : 0),
                    "the data of " + (bytes >> 20) + "Mi"));
  }

  private static void require(String volume, Quantity size, long needed, String what) {
    if (size.getNumericalAmount().longValue() < needed) {
      throw new Refusal(
          Reason.STORAGE_SHRINK,
          "%s.size is %s, and %s needs at least %dMi. No member is touched; set it back, or higher."
              .formatted(field(volume), size, what, (needed >> 20) + 1));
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
