package dev.elected.cluster.resources;

import static java.util.Objects.requireNonNull;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.Storage;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** Compares the claims that exist with {@code spec.storage}, and grows them. */
public record ClaimSizes(ClusterSnapshot snapshot, Storage storage) {

  public void grow(Kube kube) {
    storage
        .volumes()
        .forEach(
            (name, volume) -> {
              for (PersistentVolumeClaim claim : snapshot.inventory().boundClaims(name)) {
                if (requested(claim).compareTo(volume.size()) < 0) {
                  grow(kube, claim, volume.size());
                }
              }
            });
  }

  private static void grow(Kube kube, PersistentVolumeClaim claim, Quantity size) {
    try {
      kube.update(
          claim
              .edit()
              .editSpec()
              .editResources()
              .addToRequests("storage", size)
              .endResources()
              .endSpec()
              .build());
    } catch (KubernetesClientException e) {
      if (KubeErrors.rejected(e)) {
        throw new Refusal(
            Reason.STORAGE_CANNOT_GROW,
            "Claim "
                + Inventory.nameOf(claim)
                + " cannot grow to "
                + size
                + ": "
                + KubeErrors.causeOf(e)
                + ". Set the size back.");
      }
      throw e;
    }
  }

  /** The claims whose volumes are still smaller than the spec says. */
  public List<String> growing() {
    return storage.volumes().entrySet().stream()
        .flatMap(
            volume ->
                snapshot.inventory().boundClaims(volume.getKey()).stream()
                    .filter(claim -> size(claim).compareTo(volume.getValue().size()) < 0))
        .map(Inventory::nameOf)
        .toList();
  }

  /** Judged against the volumes that exist, so that a growth which failed can be taken back. */
  public void check() {
    Inventory inventory = snapshot.inventory();
    storage
        .volumes()
        .forEach(
            (name, volume) -> {
              String field = name.equals("data") ? "spec.storage" : "spec.storage." + name;
              if (volume.size().getNumericalAmount().compareTo(BigDecimal.valueOf(1 << 20)) < 0) {
                throw Refusal.invalid(
                    field
                        + ".size is "
                        + volume.size()
                        + ", which is less than 1Mi. Give a unit, as in 8Gi.");
              }
              check(field, volume, inventory.boundClaims(name));
            });
    boolean hasLog =
        inventory.claims().keySet().stream().anyMatch(id -> inventory.claim("log", id).isPresent());
    if (storage.log() == null
        ? !inventory.boundClaims("log").isEmpty()
        : !hasLog && !inventory.boundClaims("data").isEmpty()) {
      throw Refusal.invalid(
          "spec.storage.log cannot be added or dropped once members have data. Set it back.");
    }
  }

  private static void check(
      String field, Storage.Volume volume, List<PersistentVolumeClaim> bound) {
    bound.stream()
        .map(ClaimSizes::size)
        .min(Comparator.naturalOrder())
        .filter(least -> least.compareTo(volume.size()) > 0)
        .ifPresent(
            least -> {
              throw new Refusal(
                  Reason.STORAGE_SHRINK,
                  field
                      + ".size is "
                      + volume.size()
                      + ", and the claims have "
                      + least
                      + ". A claim cannot shrink; set it back.");
            });
    String wanted = volume.storageClassName();
    if (wanted != null
        && !bound.isEmpty()
        && bound.stream()
            .noneMatch(claim -> wanted.equals(claim.getSpec().getStorageClassName()))) {
      throw Refusal.invalid(
          field
              + ".storageClassName is "
              + wanted
              + ", and the claims are bound in class "
              + bound.get(0).getSpec().getStorageClassName()
              + ". Set it back.");
    }
  }

  /** A provisioner may round a request up, and a request may be ahead of its volume. */
  private static Quantity size(PersistentVolumeClaim claim) {
    Quantity capacity = claim.getStatus().getCapacity().getOrDefault("storage", requested(claim));
    return capacity.compareTo(requested(claim)) < 0 ? capacity : requested(claim);
  }

  static Quantity requested(PersistentVolumeClaim claim) {
    return requireNonNull(claim.getSpec().getResources().getRequests().get("storage"));
  }
}
