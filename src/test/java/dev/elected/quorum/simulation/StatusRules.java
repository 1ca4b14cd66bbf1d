package dev.elected.quorum.simulation;

import dev.elected.api.ConditionType;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Membership;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What status owes its reader at every moment, judged on the model's own state. */
final class StatusRules {
  private static final int SILENCE_SECONDS = 120;

  private final World world;
  private final PassOperator operator;
  private final Set<String> reached = new HashSet<>();
  private long progressedAt;
  private long servingSince;

  StatusRules(World world, PassOperator operator) {
    this.world = world;
    this.operator = operator;
  }

  /** A fault, or the end of one, starts the way to the spec anew. */
  void disturbed() {
    reached.clear();
    progressedAt = world.kube.now;
    servingSince = world.kube.now;
  }

  long secondsWithoutProgress() {
    return world.kube.now - Math.max(progressedAt, operator.disturbedAt);
  }

  /** Called each second. */
  void check(boolean justPassed) {
    followProgress();
    ClusterStatus status = operator.status();
    String words =
        status.conditions().stream().map(Condition::getMessage).collect(Collectors.joining(" "));
    Violation.unless(!words.contains("Exception"), "a pass fails: " + words);
    boolean tells =
        status.is(ConditionType.READY)
            || status.is(ConditionType.STALLED)
            || status.is(ConditionType.DEGRADED)
            || ("Hibernated".equals(status.state()) && !status.is(ConditionType.PROGRESSING));
    Violation.unless(
        tells || secondsWithoutProgress() <= SILENCE_SECONDS,
        "status is silent about a wait: " + status.state());
    if (!justPassed) {
      return;
    }
    Violation.unless(
        status.observedGeneration() == operator.api.resource.getMetadata().getGeneration(),
        "status does not answer the spec");
    Violation.unless(
        !words.contains("elected.dev/recover") || majorityIsGone(),
        "a needless recovery is advised: " + status.state());
    Violation.unless(
        world.kube.now - servingSince < 10 || !words.contains("No quorum serves"),
        "status denies a quorum that serves: " + status.state());
  }

  private void followProgress() {
    Kubernetes kube = world.kube;
    boolean further =
        reached.add(
            "config "
                + (world.engine.committed == null
                    ? ""
                    : world.engine.committed.peers().keySet()
                        + "/"
                        + world.engine.committed.voters()));
    for (Kubernetes.Pod pod : kube.pods.values()) {
      further |=
          reached.add(pod.id + pod.revision + (pod.server != null && pod.server.leader != null));
      further |= pod.server != null && pod.server.copyingFor > 0;
    }
    for (MemberState state : kube.ledger.members()) {
      further |= reached.add(state.id() + " " + state.phase());
    }
    progressedAt = further || operator.status().is(ConditionType.READY) ? kube.now : progressedAt;
    boolean allServe =
        world.engine.leader != null
            && !kube.pods.isEmpty()
            && kube.ledger.ids(MemberState::votes).stream()
                .map(kube.pods::get)
                .allMatch(
                    pod ->
                        pod != null
                            && kube.ready(pod)
                            && !pod.terminating()
                            && pod.server != null
                            && pod.server.leader == world.engine.leader);
    servingSince = allServe ? servingSince : kube.now;
  }

  /** A member on its way in or out may count, as the operator cannot tell without a quorum. */
  private boolean majorityIsGone() {
    return Stream.<Predicate<MemberState>>of(MemberState::votes, MemberState::mayStart)
        .map(world.kube.ledger::ids)
        .anyMatch(
            voters ->
                voters.stream().filter(this::hasData).count()
                    < Membership.majorityOf(voters.size()));
  }

  private boolean hasData(MemberId id) {
    Kubernetes.Claim claim = world.kube.claims.get(id);
    Kubernetes.Pod pod = world.kube.pods.get(id);
    return claim != null
        && claim.data != null
        && !claim.deleted
        && (pod == null || pod.nodeDownAt < 0);
  }
}
