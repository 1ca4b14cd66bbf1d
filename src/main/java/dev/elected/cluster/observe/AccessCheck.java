package dev.elected.cluster.observe;

import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.PodStates;
import dev.elected.kube.KubeErrors;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.MemberStatus;
import dev.elected.quorum.Role;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Tries the operator's login on each member that a rollout has restarted. A server can tell its
 * state to anyone and yet take no change, and the rollout must not spread that.
 */
final class AccessCheck {

  /** By server process; empty for one that lets the operator in. */
  private final Map<String, String> refusals = new HashMap<>();

  /** Why each of these members is of no use to the operator. */
  Map<MemberId, String> refusals(
      Inventory inventory,
      ClusterRecord record,
      Map<MemberId, MemberStatus> statuses,
      MemberSource members) {
    refusals
        .keySet()
        .retainAll(inventory.pods().values().stream().map(PodStates::process).toList());
    Map<MemberId, String> found = new HashMap<>();
    statuses.forEach(
        (id, status) -> {
          Pod pod = inventory.pod(id).orElseThrow();
          String process = PodStates.process(pod);
          boolean restarted =
              record
                  .ledger()
                  .restart()
                  .filter(
                      restart ->
                          restart.member().equals(id)
                              && !restart.oldPodUid().equals(pod.getMetadata().getUid()))
                  .isPresent();
          if (restarted && status.role() != Role.UNKNOWN && !refusals.containsKey(process)) {
            try {
              refusals.put(process, members.client(id).accessRefusal().orElse(""));
            } catch (IOException e) {
              found.put(id, "its login cannot be tried. " + KubeErrors.causeOf(e));
            }
          }
          // After a revert nothing can spread, and the member's answer may be all that shows a
          // quorum.
          boolean reverted =
              !restarted
                  && record
                      .accepted()
                      .map(ClusterRecord.Accepted::revision)
                      .filter(
                          wanted ->
                              !wanted.equals(
                                  pod.getMetadata().getLabels().get(ClusterNames.REVISION)))
                      .isPresent();
          if (!reverted && !refusals.getOrDefault(process, "").isEmpty()) {
            found.put(id, "it refuses the operator's session. " + refusals.get(process));
          }
        });
    return found;
  }
}
