package dev.elected.cluster.resources;

import dev.elected.api.cluster.Storage;
import dev.elected.cluster.model.ClaimIdentity;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.PodStates;
import dev.elected.kube.Kube;
import dev.elected.kube.NotYet;
import dev.elected.quorum.ledger.LogDisks;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;

/** Makes and marks the members' claims. */
public record Claims(ClusterSnapshot snapshot, Kube kube, Storage storage, ClusterRecord record) {

  /** What the StatefulSet makes a claim from when one is deleted. It never owns or deletes any. */
  List<PersistentVolumeClaim> templates() {
    return volumes(record.ledger().logDisks().inTemplate()).entrySet().stream()
        .map(volume -> template(snapshot.names(), volume.getKey(), volume.getValue()))
        .toList();
  }

  /**
   * While the log disks are being given up, a new pod's idle one is of the kind that is known to
   * work.
   */
  private SortedMap<String, Storage.Volume> volumes(boolean withLog) {
    SortedMap<String, Storage.Volume> volumes = storage.volumes();
    volumes.replaceAll(
        (name, volume) ->
            new Storage.Volume(
                volume.size(),
                record.storageEdit().classes().getOrDefault(name, volume.storageClassName())));
    volumes.putIfAbsent("log", volumes.get("data"));
    volumes.keySet().removeIf(name -> name.equals("log") && !withLog);
    return volumes;
  }

  private SortedMap<String, Storage.Volume> volumesOf(MemberId id) {
    LogDisks logs = record.ledger().logDisks();
    return volumes(
        logs.inTemplate()
            || logs.includes(id)
            || (storage.log() != null && record.ledger().hasProvenLogDisk()));
  }

  boolean exist(MemberId id) {
    return volumes(record.ledger().logDisks().includes(id)).keySet().stream()
        .allMatch(name -> snapshot.inventory().claim(name, id).isPresent());
  }

  public static PersistentVolumeClaim template(
      ClusterNames names, String name, Storage.Volume volume) {
    return new PersistentVolumeClaimBuilder()
        .withNewMetadata()
        .withName(name)
        .withLabels(names.labels())
        .endMetadata()
        .withNewSpec()
        .withAccessModes("ReadWriteOnce")
        .withStorageClassName(volume.storageClassName())
        .withNewResources()
        .addToRequests("storage", volume.size())
        .endResources()
        .endSpec()
        .build();
  }

  /**
   * Gives those members the claims that they use, each with the cluster's identity, and returns
   * them.
   */
  List<PersistentVolumeClaim> apply(Predicate<MemberState> which) {
    ClaimIdentity identity = record.identity(snapshot.engine(), snapshot.names());
    List<PersistentVolumeClaim> claims = new ArrayList<>();
    for (MemberId id :
        record
            .ledger()
            .ids(
                which.and(
                    state -> state.runsHere() && state.phase() != MemberState.Phase.RETIRED))) {
      boolean withLog =
          record.ledger().logDisks().includes(id)
              || snapshot.inventory().claim("log", id).isPresent();
      for (var volume : volumes(withLog).entrySet()) {
        PersistentVolumeClaim claim =
            snapshot
                .inventory()
                .claim(volume.getKey(), id)
                .orElseGet(() -> unlisted(volume.getKey(), volume.getValue(), id));
        if (!claim.isMarkedForDeletion()) {
          claims.add(marked(claim, identity));
        }
      }
    }
    return claims;
  }

  private PersistentVolumeClaim unlisted(String name, Storage.Volume volume, MemberId id) {
    String claimName = snapshot.names().claim(name, id);
    Optional<PersistentVolumeClaim> found = kube.get(PersistentVolumeClaim.class, claimName);
    found.ifPresent(snapshot.owner()::requireOwns);
    PersistentVolumeClaim blank = template(snapshot.names(), claimName, volume);
    blank.getMetadata().setNamespace(snapshot.names().namespace());
    return found.orElse(blank);
  }

  private PersistentVolumeClaim marked(PersistentVolumeClaim claim, ClaimIdentity identity) {
    Optional<ClaimIdentity> carried = ClaimIdentity.on(claim);
    if (carried.filter(identity::isOfAnotherCluster).isPresent()) {
      throw snapshot
          .owner()
          .conflict("Claim " + Inventory.nameOf(claim) + " holds the data of another cluster");
    }
    if (carried.filter(other -> other.sequence() > identity.sequence()).isPresent()) {
      throw new NotYet("Claim " + Inventory.nameOf(claim) + " was marked from a later ledger.");
    }
    OwnerReference owner = snapshot.owner().reference();
    List<OwnerReference> owners = new ArrayList<>(claim.getMetadata().getOwnerReferences());
    owners.removeIf(other -> other.getKind().equals(owner.getKind()));
    if (storage.whenDeleted().equals("Delete") && !retained()) {
      owners.add(owner);
    }
    if (carried.filter(identity::equalsExceptForSequence).isPresent()
        && owners.equals(claim.getMetadata().getOwnerReferences())) {
      return claim;
    }
    PersistentVolumeClaim next =
        claim
            .edit()
            .editMetadata()
            .addToAnnotations(ClaimIdentity.ANNOTATION, CanonicalJson.write(identity))
            .withOwnerReferences(owners)
            .endMetadata()
            .build();
    return claim.getMetadata().getUid() == null ? kube.create(next) : kube.update(next);
  }

  /** Keeping the data is a wish that holds even while the rest of the spec is refused or paused. */
  private boolean retained() {
    return snapshot.spec().storage().whenDeleted().equals("Retain");
  }

  /** The one write to a paused cluster's claims. */
  public void releaseIfRetained() {
    for (PersistentVolumeClaim claim : snapshot.inventory().allClaims()) {
      if (retained() && claim.hasOwnerReferenceFor(snapshot.owner().uid())) {
        PersistentVolumeClaim next = claim.edit().build();
        next.removeOwnerReference(snapshot.owner().uid());
        kube.update(next);
      }
    }
  }

  /** The StatefulSet would make them too, but only when it is too late to find that it cannot. */
  void makeIdleLogs() {
    ClaimIdentity identity = record.identity(snapshot.engine(), snapshot.names());
    for (MemberId id : record.ledger().ids(MemberState::needsPod)) {
      Storage.Volume log = volumesOf(id).get("log");
      if (log != null
          && !record.ledger().logDisks().includes(id)
          && snapshot.inventory().claim("log", id).isEmpty()) {
        marked(unlisted("log", log, id), identity);
      }
    }
  }

  /** A member that is Ready without its log claim has its log elsewhere. */
  void deleteIdleLogs() {
    Inventory inventory = snapshot.inventory();
    for (MemberId id : record.ledger().ids(MemberState::requiresData)) {
      inventory
          .claim("log", id)
          .filter(claim -> !volumesOf(id).containsKey("log") && !claim.isMarkedForDeletion())
          .filter(
              claim ->
                  inventory
                      .pod(id)
                      .filter(Readiness::isPodReady)
                      .filter(pod -> !PodStates.claimsOf(pod).contains(Inventory.nameOf(claim)))
                      .isPresent())
          .ifPresent(kube::delete);
    }
  }

  /** As with a mistyped class. */
  public static boolean allLackAVolume(Inventory inventory) {
    return inventory.claims().values().stream()
        .allMatch(own -> own.stream().anyMatch(Claims::pending));
  }

  boolean areLike(List<PersistentVolumeClaim> templates) {
    return templates.stream()
        .map(Claims::shape)
        .toList()
        .equals(templates().stream().map(Claims::shape).toList());
  }

  private static String shape(PersistentVolumeClaim claim) {
    BigInteger size = ClaimSizes.requested(claim).getNumericalAmount().toBigInteger();
    return Inventory.nameOf(claim) + " " + claim.getSpec().getStorageClassName() + " " + size;
  }

  public static boolean pending(PersistentVolumeClaim claim) {
    return "Pending".equals(claim.getStatus().getPhase());
  }
}
