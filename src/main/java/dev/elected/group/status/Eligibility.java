package dev.elected.group.status;

import dev.elected.api.ConditionReason;
import dev.elected.api.Conditions;
import dev.elected.api.Reason;
import dev.elected.api.group.ElectedGroupStatus.GroupMember;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.RosterEntry;
import dev.elected.election.policy.Policy;
import dev.elected.group.model.ElectionState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Why each pod that cannot lead cannot, and so why a group has no leader. */
record Eligibility(ElectionState state, List<GroupMember> members) {
  private static final int MOST_NAMED = 3;

  static Eligibility of(ElectionState state) {
    Policy policy = state.candidates().policy(state.record());
    return new Eligibility(
        state,
        state.candidates().pods().stream()
            .filter(pod -> pod.phase() != GroupPod.PodPhase.ENDED)
            .map(pod -> member(state, policy, pod))
            .sorted(
                Comparator.comparing(GroupMember::id, Comparator.nullsLast(Integer::compare))
                    .thenComparing(GroupMember::podName))
            .limit(RosterEntry.HIGHEST_ID)
            .toList());
  }

  private static GroupMember member(ElectionState state, Policy policy, GroupPod pod) {
    Integer id = state.record().member(pod.identity()).map(RosterEntry::id).orElse(null);
    String why =
        state
            .candidates()
            .unfit(pod)
            .or(() -> Optional.ofNullable(state.objections().get(pod.identity())))
            .or(() -> policy.candidate(pod.identity()).flatMap(policy::objection))
            .or(() -> Optional.of("is waiting for its ID").filter(unused -> id == null))
            .map(Conditions::oneLine)
            .orElse(null);
    return new GroupMember(id, pod.name(), why == null, why);
  }

  ConditionReason whyNoLeader() {
    if (members.isEmpty()) {
      return new ConditionReason(
          Reason.NO_PODS, "No pod matches spec.selector. Start the pods, or correct the selector.");
    }
    List<GroupMember> barred = members.stream().filter(one -> !one.eligible()).toList();
    String causes =
        barred.stream()
            .limit(MOST_NAMED)
            .map(one -> " " + one.podName() + " " + one.message() + ".")
            .collect(Collectors.joining());
    if (state.candidates().group().hasAgents()) {
      return new ConditionReason(
          Reason.NO_AGENT_LEADS,
          "No agent holds the lease." + causes + " If this lasts, read the agents' logs.");
    } else if (barred.size() < members.size()) {
      return new ConditionReason(
          Reason.ELECTING, "The next leader waits for a probe, a demote hook or the store.");
    }
    boolean onlyUnready = barred.stream().allMatch(one -> "is not Ready".equals(one.message()));
    String wayOut =
        onlyUnready
            ? " If a pod is Ready only while it leads, set spec.eligibleWhen to Running."
            : " Fix one of the pods; status.members has them all.";
    return new ConditionReason(Reason.NO_CANDIDATE, "No pod may lead." + causes + wayOut);
  }
}
