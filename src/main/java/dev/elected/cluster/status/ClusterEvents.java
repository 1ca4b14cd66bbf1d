package dev.elected.cluster.status;

import dev.elected.api.ActionStatus;
import dev.elected.api.ConditionType;
import dev.elected.api.Reason;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.kube.EventRecorder;
import dev.elected.quorum.Step;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Decides which steps, and which changes in status, are worth an Event. */
public final class ClusterEvents {
  private final EventRecorder events;
  private String lastStep = "";

  public ClusterEvents(EventRecorder events) {
    this.events = events;
  }

  /** A step that is tried again and again is told once. */
  public void step(Step step) {
    if (step.reason().atRest()) {
      lastStep = "";
    }
    if (step.waits() || step.message().equals(lastStep)) {
      return;
    }
    lastStep = step.message();
    if (step.pausesCluster()) {
      events.warning(step.reason(), step.message());
    } else {
      events.normal(step.reason(), step.message());
    }
  }

  void changes(ClusterStatus before, ClusterStatus after) {
    if (!Objects.equals(before.ledger(), after.ledger())) {
      acceptedSize(after)
          .filter(size -> !acceptedSize(before).equals(Optional.of(size)))
          .ifPresent(this::size);
    }
    ClusterStatus.Leader leader = after.leader();
    if (leader != null
        && (before.leader() == null || !Objects.equals(before.term(), after.term()))) {
      events.normal(
          Reason.LEADER_ELECTED, leader.podName() + " leads in term " + after.term() + ".");
    } else if (leader == null && before.leader() != null) {
      events.warning(Reason.LEADER_LOST, before.leader().podName() + " no longer leads a quorum.");
    }
    for (ConditionType type : List.of(ConditionType.STALLED, ConditionType.DEGRADED)) {
      String last = type.in(before.conditions()).map(Condition::getReason).orElse("");
      type.trueIn(after.conditions())
          .filter(now -> !now.getReason().equals(last))
          .ifPresent(events::warning);
    }
    after.actions().stream()
        .filter(answer -> !before.actions().contains(answer))
        .forEach(this::answer);
  }

  private void answer(ActionStatus answer) {
    String message = answer.name() + ": " + answer.message();
    if (answer.result().equals("Refused")) {
      events.warning(Reason.ACTION_REFUSED, message);
    } else {
      events.normal(Reason.ACTION_ACCEPTED, message);
    }
  }

  private void size(int replicas) {
    if (replicas % 2 == 0) {
      events.warning(
          Reason.EVEN_SIZE,
          "spec.replicas is %d, which survives no more failures than %d would."
              .formatted(replicas, replicas - 1));
    }
  }

  private static Optional<Integer> acceptedSize(ClusterStatus status) {
    return ClusterRecord.in(status)
        .flatMap(ClusterRecord::accepted)
        .map(last -> last.spec().replicas());
  }
}
