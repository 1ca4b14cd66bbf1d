package dev.elected.cluster.resources;

import static java.util.Objects.requireNonNull;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.Storage;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;

/** Compares the claims that exist with {@code spec.storage}, and grows them. */
public record ClaimSizes(ClusterSnapshot snapshot, Storage storage) {

  /**
   * Grows the claims that are too small.
   *
   * @param mayRebuild a claim whose class cannot grow is left to the planner
   */
  public void grow(Kube kube, boolean mayRebuild) {
    for (PersistentVolumeClaim claim : grown()) {
      try {
        kube.update(claim);
      } catch (KubernetesClientException e) {
        if (!classCannotGrow(e) || !mayRebuild) {
          String wayOut =
              classCannotGrow(e)
                  ? "Its member is rebuilt once a quorum serves."
                  : "Set the size back.";
          String message =
              "Claim %s cannot grow to %s: %s. %s"
                  .formatted(
                      Inventory.nameOf(claim), requested(claim), KubeErrors.causeOf(e), wayOut);
          throw KubeErrors.rejected(e) ? new Refusal(Reason.STORAGE_CANNOT_GROW, message) : e;
        }
      }
    }
  }

  /** The claims that ask for too little, each as it would be with the spec's size. */
  public List<PersistentVolumeClaim> grown() {
    List<PersistentVolumeClaim> grown = new ArrayList<>();
    storage
        .volumes()
        .forEach(
            (name, volume) ->
                snapshot.inventory().boundClaims(name).stream()
                    .filter(claim -> requested(claim).compareTo(volume.size()) < 0)
                    .map(
                        claim ->
                            claim
                                .edit()
                                .editSpec()
                                .editResources()
                                .addToRequests("storage", volume.size())
                                .endResources()
                                .endSpec()
                                .build())
                    .forEach(grown::add));
    return grown;
  }

  /** The API server has no code for this refusal, which only its words tell from a quota's. */
  public static boolean classCannotGrow(KubernetesClientException failure) {
    return KubeErrors.causeOf(failure).contains("must support resize");
  }

  public boolean anyIsLarger() {
    return storage.volumes().entrySet().stream()
        .anyMatch(
            volume ->
                snapshot.inventory().boundClaims(volume.getKey()).stream()
                    .anyMatch(claim -> size(claim).compareTo(volume.getValue().size()) > 0));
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

  /** A provisioner may round a request up, and a request may be ahead of its volume. */
  public static Quantity size(PersistentVolumeClaim claim) {
    Quantity capacity = claim.getStatus().getCapacity().getOrDefault("storage", requested(claim));
    return capacity.compareTo(requested(claim)) < 0 ? capacity : requested(claim);
  }

  public static Quantity requested(PersistentVolumeClaim claim) {
    return requireNonNull(claim.getSpec().getResources().getRequests().get("storage"));
  }
}
