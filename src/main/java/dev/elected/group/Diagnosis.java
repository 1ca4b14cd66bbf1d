package dev.elected.group;

import dev.elected.kube.KubeReader;
import io.fabric8.kubernetes.api.model.Pod;
import dev.elected.api.Reason;
import dev.elected.candidacy.GroupPod;
import dev.elected.connect.JsonApi;
import dev.elected.election.History.Cause;
import dev.elected.election.Member;
import dev.elected.election.policy.Candidate;
import dev.elected.election.policy.Policy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds what in a standing needs a person, most urgent first. */
final class Diagnosis {
  private Diagnosis() {}

  static List<Trouble> of(Standing standing, KubeReader kube) {
    Policy policy = standing.field().policy(standing.record());
    List<Trouble> troubles = new ArrayList<>();
    pin(standing, policy, kube).ifPresent(troubles::add);
    if (standing.leader().isEmpty() && standing.promoting().isEmpty()) {
      policy.keptFor().map(Diagnosis::leaderLost).ifPresent(troubles::add);
      failedPromotion(policy).ifPresent(troubles::add);
    }
    tooManyPods(standing).ifPresent(troubles::add);
    return troubles;
  }

  private static Optional<Trouble> pin(Standing standing, Policy policy, KubeReader kube) {
    String pinned = policy.rules().pinned();
    boolean seated =
        standing
            .leader()
            .or(standing::promoting)
            .filter(pod -> pod.name().equals(pinned))
            .isPresent();
    if (pinned.isEmpty() || seated) {
      return Optional.empty();
    }
    Optional<Candidate> candidate =
        policy.candidates().stream().filter(one -> one.name().equals(pinned)).findFirst();
    boolean selected = standing.field().pods().stream().anyMatch(pod -> pod.name().equals(pinned));
    if (!selected
        && kube.get(Pod.class, pinned).isPresent()) {
      return Optional.of(
          Trouble.stalled(Reason.PINNED_POD_NOT_SELECTED,
              "The pinned pod %s does not match spec.selector. Correct spec.pinnedPodName."
                  .formatted(pinned)));
    }
    boolean onItsWay =
        candidate.filter(one -> policy.objection(one).isEmpty() && policy.named(one)).isPresent();
    if (onItsWay && !standing.field().group().hasAgents()) {
      return Optional.empty();
    }
    String cause =
        candidate.isEmpty()
            ? (selected ? "has no ID" : "does not exist")
            : policy
                .objection(candidate.get())
                .orElse(
                    onItsWay
                        ? "has not taken over yet"
                        : "has failed as leader, and a switchover to it would try it again");
    String effect = policy.rules().manual() ? "failover is Manual" : "another pod may lead";
    return Optional.of(
        Trouble.degraded(Reason.PINNED_POD_UNAVAILABLE,
            "The pinned pod %s %s; %s. Restore it, or change spec.pinnedPodName."
                .formatted(pinned, cause, effect)));
  }

  private static Trouble leaderLost(String identity) {
    return Trouble.degraded(Reason.LEADER_LOST,
        ("The leader %s has failed, and failover is Manual. Restore it, pin another pod, or set the"
                + " annotation elected.dev/switchover.")
            .formatted(Member.nameIn(identity)));
  }

  private static Optional<Trouble> failedPromotion(Policy policy) {
    return policy.history().setbacks().stream()
        .findFirst()
        .filter(last -> last.cause() == Cause.PROMOTION_FAILED && policy.ranking().isEmpty())
        .map(
            last ->
                Trouble.degraded(Reason.PROMOTION_FAILED,
                    "The promote hook of %s failed: %s. It will be tried again; check spec.promote."
                        .formatted(Member.nameIn(last.identity()), last.detail())));
  }

  private static Optional<Trouble> tooManyPods(Standing standing) {
    if (standing.record().roster().stream().filter(Member::present).count() < Member.HIGHEST_ID) {
      return Optional.empty();
    }
    List<String> left =
        standing.field().pods().stream()
            .filter(pod -> pod.phase() != GroupPod.Phase.ENDED)
            .filter(pod -> standing.record().member(pod.identity()).isEmpty())
            .map(GroupPod::name)
            .sorted()
            .toList();
    return left.stream()
        .findFirst()
        .map(
            first ->
                Trouble.degraded(Reason.TOO_MANY_PODS,
                    "All 255 IDs are taken. Pods with no ID, which cannot lead: %d, such as %s. Narrow spec.selector."
                        .formatted(left.size(), first)));
  }
}
