package dev.elected.cluster.observe;

import dev.elected.api.Refusal;
import dev.elected.cluster.model.ClaimIdentity;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.Revision;
import dev.elected.cluster.resources.RevisionFiles;
import dev.elected.kube.KubeReader;
import dev.elected.kube.NotYet;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.LogDisks;
import dev.elected.quorum.ledger.Rebootstrap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds out whether a resource without a ledger is a new cluster, or one whose claims were kept.
 */
public final class RetainedClaims {
  private RetainedClaims() {}

  /** The record in status, or else the one that the claims give, or else a new one. */
  public static ClusterRecord recordFor(ClusterSnapshot snapshot, KubeReader kube) {
    return withLogDisks(find(snapshot, kube), snapshot);
  }

  /** Format 1 does not say who has a log disk. In it, every member has one or none has. */
  private static ClusterRecord withLogDisks(ClusterRecord record, ClusterSnapshot snapshot) {
    Inventory inventory = snapshot.inventory();
    Ledger ledger = record.ledger();
    if (ledger.storedLogDisks().isPresent() || ledger.founders() == 0) {
      return record;
    }
    boolean all =
        record
            .goodRevision()
            .map(Revision::logDisk)
            .orElseGet(
                () ->
                    inventory.claims().keySet().stream()
                        .anyMatch(id -> inventory.claim("log", id).isPresent()));
    if (!all && record.goodRevision().isEmpty() && snapshot.spec().storage().log() != null) {
      throw Refusal.invalid(
          "spec.storage.log is set, and the members' log claims are not there. Put them back; or, if they never had any, remove the field until the cluster is Ready.");
    }
    return record.with(ledger.with(LogDisks.of(ledger.ids(state -> true), all)));
  }

  private static ClusterRecord find(ClusterSnapshot snapshot, KubeReader kube) {
    Optional<ClusterRecord> stored = ClusterRecord.in(snapshot.status());
    Optional<Rebootstrap> copy = CopiedClaims.originOf(snapshot, kube).map(Rebootstrap::copyOf);
    if (copy.isPresent() && !copy.equals(stored.flatMap(known -> known.ledger().rebootstrap()))) {
      ClusterRecord copied = fromClaims(snapshot, kube);
      return copied.ledger().founders() == 0
          ? copied
          : copied.with(copied.ledger().withOnlyRebootstrap(copy));
    }
    return stored.orElseGet(() -> fromClaims(snapshot, kube));
  }

  private static ClusterRecord fromClaims(ClusterSnapshot snapshot, KubeReader kube) {
    List<PersistentVolumeClaim> claims = snapshot.inventory().allClaims();
    if (!claims.isEmpty()
        && (claims.stream().allMatch(HasMetadata::isMarkedForDeletion)
            || claims.stream().anyMatch(claim -> goesWithAnother(claim, snapshot.names())))) {
      throw new NotYet("The claims of an earlier cluster of this name are being deleted.");
    }
    List<ClaimIdentity> kept =
        claims.stream().flatMap(claim -> ClaimIdentity.on(claim).stream()).toList();
    if (kept.isEmpty()) {
      for (PersistentVolumeClaim claim : claims) {
        if (mayHoldData(claim)) {
          throw snapshot
              .owner()
              .conflict(
                  "Claim %s has a volume and no annotation %s, so it may be a copy of another cluster's"
                      .formatted(Inventory.nameOf(claim), ClaimIdentity.ANNOTATION));
        }
      }
      return ClusterRecord.unfounded(snapshot.owner().uid());
    }
    ClaimIdentity newest = Collections.max(kept, Comparator.comparingLong(ClaimIdentity::sequence));
    String named = "A claim such as " + Inventory.nameOf(claims.get(0));
    if (!newest.engine().equals(snapshot.engine().name())) {
      throw snapshot
          .owner()
          .conflict(named + " holds the data of an earlier " + newest.engine() + " cluster");
    }
    if (kept.stream().anyMatch(identity -> !identity.clusterId().equals(newest.clusterId()))) {
      String cause = " is from another cluster than the rest; see their annotation ";
      throw snapshot.owner().conflict(named + cause + ClaimIdentity.ANNOTATION);
    }
    return ClusterRecord.recovered(newest, RevisionFiles.stored(snapshot, kube));
  }

  private static boolean mayHoldData(PersistentVolumeClaim claim) {
    PersistentVolumeClaimSpec spec = claim.getSpec();
    return !claim.isMarkedForDeletion()
        && Stream.of(spec.getVolumeName(), spec.getDataSource(), spec.getDataSourceRef())
            .anyMatch(Objects::nonNull);
  }

  private static boolean goesWithAnother(PersistentVolumeClaim claim, ClusterNames names) {
    return claim.getMetadata().getOwnerReferences().stream()
        .anyMatch(
            owner ->
                owner.getKind().equals(names.owner().reference().getKind())
                    && !owner.getUid().equals(names.owner().uid()));
  }
}
