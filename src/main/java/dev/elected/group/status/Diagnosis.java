package dev.elected.group.status;

import dev.elected.api.Reason;
import dev.elected.candidacy.Demotions;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.Demotion;
import dev.elected.election.ElectionHistory;
import dev.elected.election.ElectionHistory.Cause;
import dev.elected.election.RosterEntry;
import dev.elected.election.policy.Candidate;
import dev.elected.election.policy.Policy;
import dev.elected.election.policy.Readiness;
import dev.elected.group.model.ElectionState;
import dev.elected.group.model.Problem;
import dev.elected.kube.KubeReader;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds what in an election needs a person, most urgent first. */
public final class Diagnosis {
  private Diagnosis() {}

  public static List<Problem> of(ElectionState state, KubeReader kube) {
    Policy policy = state.candidates().policy(state.record());
    List<Problem> problems = new ArrayList<>();
    failedDemotion(state).ifPresent(problems::add);
    pin(state, policy, kube).ifPresent(problems::add);
    if (state.leader().isEmpty() && state.promoting().isEmpty()) {
      policy.keptFor().map(Diagnosis::leaderLost).ifPresent(problems::add);
      failedPromotion(policy).ifPresent(problems::add);
    }
    brokenLeader(state, policy).ifPresent(problems::add);
    tooManyPods(state).ifPresent(problems::add);
    return problems;
  }

  private static Optional<Problem> failedDemotion(ElectionState state) {
    ElectionHistory history = state.record().history();
    Optional<Demotion> blocking = Demotions.blocking(state.candidates(), history);
    String effect =
        blocking.isPresent() && state.record().holder().vacant()
            ? "so no other pod leads. Fix the hook, or delete that pod. Once you know that it has"
                + " stopped leading, a switchover overrides this."
            : "and it may still act as a leader. Fix the hook, or delete that pod.";
    return blocking
        .or(
            () ->
                Demotions.owed(state.candidates(), history).stream()
                    .filter(Demotion::fails)
                    .findFirst())
        .map(
            one ->
                Problem.degraded(
                    Reason.DEMOTION_FAILED,
                    "The demote hook of %s fails (%s) and is being repeated, %s"
                        .formatted(RosterEntry.nameIn(one.identity()), one.failure(), effect)));
  }

  private static Optional<Problem> brokenLeader(ElectionState state, Policy policy) {
    return state
        .leader()
        .flatMap(pod -> policy.candidate(pod.identity()))
        .filter(
            one -> one.readiness() == Readiness.LOST || one.readiness() == Readiness.CONTAINER_DOWN)
        .filter(one -> policy.departure(one.identity()).isEmpty())
        .map(
            one ->
                Problem.degraded(
                    Reason.LEADER_NOT_READY,
                    "The leader %s %s, and stays because no other pod may do better. Fix it, or switch over."
                        .formatted(one.name(), one.readiness().complaint())));
  }

  private static Optional<Problem> pin(ElectionState state, Policy policy, KubeReader kube) {
    String pinned = policy.rules().pinned();
    boolean leads =
        state.leader().or(state::promoting).filter(pod -> pod.name().equals(pinned)).isPresent();
    if (pinned.isEmpty() || leads) {
      return Optional.empty();
    }
    Optional<Candidate> candidate =
        policy.candidates().stream().filter(one -> one.name().equals(pinned)).findFirst();
    boolean selected =
        state.candidates().pods().stream().anyMatch(pod -> pod.name().equals(pinned));
    if (!selected && isKnownToExist(kube, pinned)) {
      return Optional.of(
          Problem.stalled(
              Reason.PINNED_POD_NOT_SELECTED,
              "The pinned pod %s does not match spec.selector. Correct spec.pinnedPodName."
                  .formatted(pinned)));
    }
    boolean onItsWay =
        candidate.filter(one -> policy.objection(one).isEmpty() && policy.named(one)).isPresent();
    if (onItsWay && !state.candidates().group().hasAgents()) {
      return Optional.empty();
    }
    String fit =
        onItsWay
            ? "has not taken over yet"
            : "has failed as leader, and a switchover to it would try it again";
    String absent = selected ? "has no ID" : "does not exist";
    String cause = candidate.map(one -> policy.objection(one).orElse(fit)).orElse(absent);
    String effect = policy.rules().manual() ? "failover is Manual" : "another pod may lead";
    return Optional.of(
        Problem.degraded(
            Reason.PINNED_POD_UNAVAILABLE,
            "The pinned pod %s %s; %s. Restore it, or change spec.pinnedPodName."
                .formatted(pinned, cause, effect)));
  }

  /** It only picks the better message, so a failed read must not keep status from being written. */
  private static boolean isKnownToExist(KubeReader kube, String pod) {
    try {
      return kube.get(Pod.class, pod).isPresent();
    } catch (KubernetesClientException unreadable) {
      return false;
    }
  }

  private static Problem leaderLost(String identity) {
    return Problem.degraded(
        Reason.LEADER_LOST,
        ("The leader %s has failed, and failover is Manual. Restore it, pin another pod, or set the"
                + " annotation elected.dev/switchover.")
            .formatted(RosterEntry.nameIn(identity)));
  }

  private static Optional<Problem> failedPromotion(Policy policy) {
    return policy.history().departures().stream()
        .findFirst()
        .filter(last -> last.cause() == Cause.PROMOTION_FAILED && policy.ranking().isEmpty())
        .map(
            last ->
                Problem.degraded(
                    Reason.PROMOTION_FAILED,
                    "The promote hook of %s failed: %s. It will be tried again; check spec.promote."
                        .formatted(RosterEntry.nameIn(last.identity()), last.detail())));
  }

  private static Optional<Problem> tooManyPods(ElectionState state) {
    if (state.record().roster().stream().filter(RosterEntry::present).count()
        < RosterEntry.HIGHEST_ID) {
      return Optional.empty();
    }
    List<String> left =
        state.candidates().pods().stream()
            .filter(pod -> pod.phase() != GroupPod.PodPhase.ENDED)
            .filter(pod -> state.record().member(pod.identity()).isEmpty())
            .map(GroupPod::name)
            .sorted()
            .toList();
    return left.stream()
        .findFirst()
        .map(
            first ->
                Problem.degraded(
                    Reason.TOO_MANY_PODS,
                    "All 255 IDs are taken. Pods with no ID, which cannot lead: %d, such as %s. Narrow spec.selector."
                        .formatted(left.size(), first)));
  }
}
