package dev.elected.cluster;

import dev.elected.kube.KubeReader;
import dev.elected.kube.NotYet;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Finds out whether a resource without a ledger is a new cluster, or one whose claims were kept.
 */
final class Adoption {
  private Adoption() {}

  /** The record in status, or else the one that the claims give, or else a new one. */
  static ClusterRecord recordFor(Subject subject, KubeReader kube) {
    return ClusterRecord.in(subject.status()).orElseGet(() -> fromClaims(subject, kube));
  }

  private static ClusterRecord fromClaims(Subject subject, KubeReader kube) {
    List<PersistentVolumeClaim> claims = subject.inventory().allClaims();
    if (!claims.isEmpty()
        && (claims.stream().allMatch(HasMetadata::isMarkedForDeletion)
            || claims.stream().anyMatch(claim -> goesWithAnother(claim, subject.names())))) {
      throw new NotYet("The claims of an earlier cluster of this name are being deleted.");
    }
    List<Identity> kept = claims.stream().flatMap(claim -> Identity.on(claim).stream()).toList();
    if (kept.isEmpty()) {
      return ClusterRecord.unfounded(subject.names().owner().uid());
    }
    Identity newest = Collections.max(kept, Comparator.comparingLong(Identity::sequence));
    String named = "A claim such as " + Inventory.nameOf(claims.get(0));
    if (!newest.engine().equals(subject.engine().name())) {
      throw subject.names().owner().conflict(named + " holds the data of an earlier " + newest.engine() + " cluster");
    }
    if (kept.stream().anyMatch(identity -> !identity.clusterId().equals(newest.clusterId()))) {
      throw subject.names().owner().conflict(
          named
              + " is from another cluster than the rest; see their annotation "
              + Identity.ANNOTATION);
    }
    return ClusterRecord.recovered(newest, RevisionFiles.stored(subject, kube));
  }

  private static boolean goesWithAnother(PersistentVolumeClaim claim, Names names) {
    return claim.getMetadata().getOwnerReferences().stream()
        .anyMatch(
            owner ->
                owner.getKind().equals(names.owner().reference().getKind())
                    && !owner.getUid().equals(names.owner().uid()));
  }
}
