package dev.elected.cluster.observe;

import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.PodStates;
import dev.elected.engine.MemberClient;
import dev.elected.kube.KubeErrors;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Role;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Tries the operator's login on each member that a rollout has restarted. A server can tell its
 * state to anyone and yet take no change, and the rollout must not spread that.
 */
final class AccessCheck {
  /** By server process; empty for one that lets the operator in. */
  private final Map<String, String> refusals = new HashMap<>();

  /** Why that member, which has answered, is of no use to the operator. */
  private Optional<String> refusal(Pod pod, boolean onTrial, MemberClient client) {
    String process = PodStates.process(pod);
    try {
      if (onTrial && !refusals.containsKey(process)) {
        refusals.put(process, client.accessRefusal().orElse(""));
      }
    } catch (IOException e) {
      return Optional.of("its login cannot be tried. " + KubeErrors.causeOf(e));
    }
    return Optional.ofNullable(refusals.get(process))
        .filter(cause -> !cause.isEmpty())
        .map("it refuses the operator's session. "::concat);
  }

  /**
   * Returns the refusals, and takes the statuses of those members away so that a rollout stops. One
   * that is outdated keeps its status, which may be all that shows a quorum; it is the next to
   * restart.
   */
  Map<MemberId, String> apply(
      Inventory inventory,
      ClusterRecord record,
      Map<MemberId, MemberStatus> statuses,
      MemberSource members) {
    refusals
        .keySet()
        .retainAll(inventory.pods().values().stream().map(PodStates::process).toList());
    String wanted = record.accepted().map(ClusterRecord.Accepted::revision).orElse("");
    Map<MemberId, String> found = new HashMap<>();
    Map<MemberId, MemberStatus> ours = new HashMap<>(statuses);
    ours.keySet().retainAll(inventory.pods().keySet());
    ours.forEach(
        (id, status) -> {
          Pod pod = inventory.pod(id).orElseThrow();
          boolean restarted =
              record
                  .ledger()
                  .restartOf(id)
                  .filter(restart -> !restart.oldPodUid().equals(pod.getMetadata().getUid()))
                  .isPresent();
          refusal(pod, restarted && status.role() != Role.UNKNOWN, members.client(id))
              .ifPresent(cause -> found.put(id, cause));
          if (found.containsKey(id)
              && (restarted || wanted.equals(ClusterNames.revisionOf(pod.getMetadata())))) {
            statuses.remove(id);
          }
        });
    return found;
  }
}
