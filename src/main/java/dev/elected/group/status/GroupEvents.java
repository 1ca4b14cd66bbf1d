package dev.elected.group.status;

import dev.elected.api.ConditionType;
import dev.elected.api.Reason;
import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.api.group.ElectedGroupStatus.LastTerm;
import dev.elected.kube.EventRecorder;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The Events that a change of a group's status calls for. */
public final class GroupEvents {
  /** Pods pass through these states whenever they start or stop. */
  private static final String ROUTINE = "(is|has not been) .*";

  private static final int MOST_PODS = 3;

  private GroupEvents() {}

  public static void record(
      ElectedGroupStatus before, ElectedGroupStatus after, EventRecorder events) {
    LastTerm ended = after.lastTerm();
    LastTerm known = before.lastTerm();
    if (ended != null && (known == null || known.term() != ended.term())) {
      events.normal(Reason.TERM_ENDED, ended.reason() + ": " + ended.message());
    }
    Set<String> told =
        before.conditions().stream()
            .map(old -> old.getType() + old.getMessage())
            .collect(Collectors.toSet());
    List<Condition> changed =
        after.conditions().stream()
            .filter(now -> !told.contains(now.getType() + now.getMessage()))
            .toList();
    // The words of a wait change with every pod that starts.
    String reason =
        ConditionType.LEADER_ELECTED.in(before.conditions()).map(Condition::getReason).orElse("");
    ConditionType.LEADER_ELECTED
        .in(changed)
        .filter(now -> before.term() != after.term() || !now.getReason().equals(reason))
        .ifPresent(events::normal);
    ConditionType.STALLED.trueIn(changed).ifPresent(events::warning);
    ConditionType.DEGRADED.trueIn(changed).ifPresent(events::warning);
    after.members().stream()
        .filter(pod -> pod.message() != null && !pod.message().matches(ROUTINE))
        .filter(pod -> !before.members().contains(pod))
        .limit(MOST_PODS)
        .forEach(
            pod ->
                events.warning(Reason.POD_INELIGIBLE, pod.podName() + " " + pod.message() + "."));
  }
}
