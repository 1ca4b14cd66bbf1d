package dev.elected.cluster.model;

import dev.elected.kube.KubeReader;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.Disk;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster's pods and claims, read from the API server and not from a cache. */
public record Inventory(
    Map<MemberId, Pod> pods, Map<MemberId, List<PersistentVolumeClaim>> claims) {

  static Inventory read(KubeReader kube, ClusterNames names) {
    Map<MemberId, Pod> pods = new TreeMap<>();
    for (Pod pod : kube.list(Pod.class, names.labels())) {
      idOf(pod)
          .filter(id -> nameOf(pod).equals(names.member(id)))
          .ifPresent(id -> pods.put(id, pod));
    }
    Map<MemberId, List<PersistentVolumeClaim>> claims = new TreeMap<>();
    for (PersistentVolumeClaim claim : kube.list(PersistentVolumeClaim.class, names.labels())) {
      idOf(claim)
          .filter(
              id ->
                  Stream.of("data", "log")
                      .anyMatch(volume -> nameOf(claim).equals(names.claim(volume, id))))
          .ifPresent(id -> claims.computeIfAbsent(id, unused -> new ArrayList<>()).add(claim));
    }
    return new Inventory(pods, claims);
  }

  public static String nameOf(HasMetadata object) {
    return object.getMetadata().getName();
  }

  public static Optional<MemberId> idOf(HasMetadata object) {
    return MemberId.parse(nameOf(object).substring(nameOf(object).lastIndexOf('-') + 1));
  }

  public Optional<Pod> pod(MemberId id) {
    return Optional.ofNullable(pods.get(id));
  }

  public List<PersistentVolumeClaim> claimsOf(MemberId id) {
    return claims.getOrDefault(id, List.of());
  }

  public Optional<PersistentVolumeClaim> claim(String volume, MemberId id) {
    return claimsOf(id).stream().filter(claim -> isOf(volume, claim)).findFirst();
  }

  public List<PersistentVolumeClaim> allClaims() {
    return claims.values().stream().flatMap(List::stream).toList();
  }

  public List<PersistentVolumeClaim> boundClaims(String volume) {
    return allClaims().stream()
        .filter(claim -> isOf(volume, claim) && !claim.isMarkedForDeletion())
        .filter(claim -> "Bound".equals(claim.getStatus().getPhase()))
        .toList();
  }

  private static boolean isOf(String volume, PersistentVolumeClaim claim) {
    return nameOf(claim).startsWith(volume + "-");
  }

  /** A log claim that its member does not use can go without harm. */
  public Disk disk(MemberId id, Ledger ledger) {
    List<PersistentVolumeClaim> own = claimsOf(id);
    boolean logIsIdle =
        ledger.stateOf(id).filter(MemberState::mayStart).isPresent()
            && !ledger.logDisks().includes(id);
    List<PersistentVolumeClaim> needed =
        own.stream().filter(claim -> !(logIsIdle && isOf("log", claim))).toList();
    return new Disk(
        own.stream()
            .map(claim -> claim.getMetadata().getUid())
            .collect(Collectors.toCollection(TreeSet::new)),
        needed.stream().anyMatch(HasMetadata::isMarkedForDeletion),
        own.stream()
            .anyMatch(
                claim ->
                    claim.getMetadata().getAnnotations().containsKey(ClaimIdentity.ANNOTATION)),
        needed.stream().anyMatch(claim -> "Pending".equals(claim.getStatus().getPhase())),
        Optional.empty());
  }
}
