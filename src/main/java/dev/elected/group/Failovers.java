package dev.elected.group;

import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.SwitchoverRequest;
import dev.elected.election.LeaderRecord;
import dev.elected.group.pods.PodCache;
import dev.elected.kube.ResourceId;

/** Tells, with no request, whether a group's next pass may change its leader. */
final class Failovers {
  private Failovers() {}

  /** It has had a leader and has none now, or someone has asked for another. */
  static boolean isAwaited(Group group) {
    ElectedGroupStatus status = group.status();
    return (status.leader() == null && status.lastTerm() != null)
        || SwitchoverRequest.pending(group, LeaderRecord.BLANK).isPresent();
  }

  /** The published leader's pod is gone, unfit, or without its label. */
  static boolean isCalledFor(Group group, PodCache pods) {
    ElectedGroupStatus.GroupLeader leader = group.status().leader();
    return leader != null
        && pods.lacks(
            new ResourceId(group.namespace(), group.name()),
            leader.podName(),
            pod ->
                pod.roleLabels().leads()
                    && (pod.phase() == GroupPod.PodPhase.READY
                        || (pod.phase() == GroupPod.PodPhase.RUNNING && !group.needsReady())));
  }
}
