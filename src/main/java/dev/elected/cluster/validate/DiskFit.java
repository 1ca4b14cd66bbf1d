package dev.elected.cluster.validate;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.cluster.Storage;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.StorageEdit;
import dev.elected.cluster.resources.ClaimSizes;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the members whose disks only new ones can make as {@code spec.storage} says. */
record DiskFit(Inventory inventory, ClusterRecord record, Storage storage) {
  /** With the reason for each. */
  Map<MemberId, String> misfits() {
    Map<MemberId, String> misfits = new TreeMap<>();
    inventory.claims().keySet().forEach(id -> misfit(id).ifPresent(how -> misfits.put(id, how)));
    return misfits;
  }

  private Optional<String> misfit(MemberId id) {
    Ledger ledger = record.ledger();
    boolean wantsLog = storage.log() != null;
    if (ledger.stateOf(id).isPresent() && ledger.logDisks().includes(id) != wantsLog) {
      return Optional.of("spec.storage.log was " + (wantsLog ? "added" : "removed"));
    }
    return storage.volumes().entrySet().stream()
        .flatMap(
            volume ->
                inventory
                    .claim(volume.getKey(), id)
                    .flatMap(claim -> misfit(claim, volume.getKey(), volume.getValue().size()))
                    .stream())
        .findFirst();
  }

  private Optional<String> misfit(PersistentVolumeClaim claim, String volume, Quantity size) {
    StorageEdit edit = record.storageEdit();
    String field = StorageValidator.field(volume);
    String wanted = edit.classes().getOrDefault(volume, classOf(claim));
    if (!wanted.equals(classOf(claim))) {
      return Optional.of(
          "%s asks for class \"%s\", not \"%s\"".formatted(field, wanted, classOf(claim)));
    }
    if (edit.shrinks(volume, ClaimSizes.size(claim), size)) {
      return Optional.of("%s.size is %s, not %s".formatted(field, size, ClaimSizes.size(claim)));
    }
    return Optional.of(
            "%s.size is %s, and class \"%s\" cannot grow a claim".formatted(field, size, wanted))
        .filter(
            unused ->
                edit.fixedClasses().contains(wanted)
                    && ClaimSizes.requested(claim).compareTo(size) < 0);
  }

  static String classOf(PersistentVolumeClaim claim) {
    return requireNonNullElse(claim.getSpec().getStorageClassName(), "");
  }
}
