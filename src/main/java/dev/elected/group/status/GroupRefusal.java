package dev.elected.group.status;

import dev.elected.api.ConditionReason;
import dev.elected.api.ConditionType;
import dev.elected.api.Conditions;
import dev.elected.api.Refusal;
import dev.elected.api.group.ElectedGroup;
import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.api.group.ElectedGroupStatusBuilder;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.Kube;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.List;

/** The status of a group that the operator does not take on. */
public final class GroupRefusal {
  private GroupRefusal() {}

  /** It leaves {@code observedGeneration} unset, by which {@code GroupStart} knows a new group. */
  public static void publish(Kube kube, ElectedGroup resource, Refusal refusal) {
    ElectedGroupStatus before = resource.getStatus();
    var cause = new ConditionReason(refusal.reason(), refusal.message());
    List<Condition> conditions =
        new Conditions(before.conditions(), resource.getMetadata().getGeneration(), Instant.now())
            .set(ConditionType.READY, false, cause)
            .set(ConditionType.STALLED, true, cause)
            .list();
    if (!conditions.equals(before.conditions())) {
      kube.updateStatus(
          resource, ElectedGroupStatusBuilder.from(before).withConditions(conditions));
      new EventRecorder(kube).warning(refusal.reason(), refusal.message());
    }
  }
}
