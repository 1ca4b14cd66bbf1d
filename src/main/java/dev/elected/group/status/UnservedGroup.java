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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The status of a group whose election cannot be looked at. Only conditions change, for {@code
 * observedGeneration} tells a new group from one that has run.
 */
public record UnservedGroup(Kube kube, ElectedGroup resource) {
  public void refuse(Refusal refusal) {
    var cause = new ConditionReason(refusal.reason(), refusal.message());
    publish(
        conditions()
            .set(ConditionType.READY, false, cause)
            .set(ConditionType.STALLED, true, cause));
  }

  public void degrade(ConditionReason cause) {
    publish(conditions().set(ConditionType.DEGRADED, true, cause));
  }

  private Conditions conditions() {
    return new Conditions(
        resource.getStatus().conditions(), resource.getMetadata().getGeneration(), Instant.now());
  }

  private void publish(Conditions changes) {
    ElectedGroupStatus before = resource.getStatus();
    Map<String, Condition> byType = new LinkedHashMap<>();
    Stream.concat(before.conditions().stream(), changes.list().stream())
        .forEach(one -> byType.put(one.getType(), one));
    ElectedGroupStatus after =
        ElectedGroupStatusBuilder.from(before).withConditions(List.copyOf(byType.values()));
    if (!after.equals(before)) {
      kube.updateStatus(resource, after);
      GroupEvents.record(before, after, new EventRecorder(kube));
    }
  }
}
