package dev.elected.cluster.resources;

import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.Inventory;
import dev.elected.kube.Kube;
import dev.elected.kube.PodPatch;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.Role;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Each member's role as it is published: a role counts only if a quorum is behind it. */
public record MemberRoles(Observation seen, Optional<Quorum> quorum) {

  private static final Duration ELECTION = Duration.ofSeconds(5);

  public static MemberRoles in(Observation seen) {
    return new MemberRoles(seen, Quorum.in(seen));
  }

  public Role of(MemberId id) {
    ObservedMember member = seen.member(id);
    return quorum
        .filter(led -> led.isFollowedBy(member))
        .filter(
            led ->
                led.membership().holds(id)
                    || seen.ledger().stateOf(id).filter(MemberState::joins).isPresent())
        .map(
            led ->
                member.role() == Role.LEADER || led.membership().isVoter(id)
                    ? member.role()
                    : Role.LEARNER)
        .orElse(Role.UNKNOWN);
  }

  public boolean ready(MemberId id) {
    ObservedMember member = seen.member(id);
    return (of(id) == Role.LEADER || of(id) == Role.FOLLOWER)
        && !member.terminating()
        && !seen.integrity().damaged().contains(id)
        && member.podReady();
  }

  /**
   * Labels all the pods that it can, and throws the first failure. The new leader comes last, and
   * only once the old one has lost its label, so that the leader Service never has two.
   */
  public void label(Kube kube, Inventory inventory, Set<MemberId> dataInDoubt) {
    List<KubernetesClientException> failures = new ArrayList<>();
    boolean oldLeaderRemains = false;
    for (MemberId id :
        inventory.pods().keySet().stream()
            .sorted(Comparator.comparing(id -> of(id) == Role.LEADER))
            .toList()) {
      Pod pod = inventory.pod(id).orElseThrow();
      try {
        if (of(id) != Role.LEADER || !oldLeaderRemains) {
          label(kube, id, pod, inService(id, dataInDoubt));
        }
      } catch (KubernetesClientException failure) {
        failures.add(failure);
        oldLeaderRemains |= "leader".equals(pod.getMetadata().getLabels().get(ClusterNames.ROLE));
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  /**
   * One that was found damaged stays out until it passes a check, also under the next operator.
   * Peers use the same Services, so one that is slow to stop returns if it may be needed.
   */
  private boolean inService(MemberId id, Set<MemberId> dataInDoubt) {
    ObservedMember member = seen.member(id);
    if (seen.integrity().damaged().contains(id)) {
      return false;
    }
    if (member.terminating()) {
      return member.status().isPresent()
          && (member.overdue()
              || (seen.leaderlessFor().compareTo(ELECTION) > 0 && !seen.ledger().hibernated()));
    }
    return !dataInDoubt.contains(id);
  }

  private void label(Kube kube, MemberId id, Pod pod, boolean inService) {
    String role = of(id) == Role.UNKNOWN ? "" : of(id).name().toLowerCase(Locale.ROOT);
    var wanted =
        Map.of(
            ClusterNames.MEMBER_ID,
            id.toString(),
            ClusterNames.ROLE,
            role,
            ClusterNames.IN_SERVICE,
            Boolean.toString(inService));
    Map<String, String> labels = pod.getMetadata().getLabels();
    if (wanted.keySet().stream()
        .allMatch(key -> labels.getOrDefault(key, "").equals(wanted.get(key)))) {
      return;
    }
    kube.patch(PodPatch.of(pod, wanted, Map.of()).onlyAt(pod.getMetadata().getResourceVersion()));
  }
}
