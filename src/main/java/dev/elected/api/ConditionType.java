package dev.elected.api;

import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Optional;

/** The conditions of clusters, groups, users and backups. */
public enum ConditionType implements ApiName {
  READY,
  AVAILABLE,
  LEADER_ELECTED,
  PROGRESSING,
  STALLED,
  DEGRADED,
  FAULT_TOLERANT,
  COMPLETE,
  FAILED;

  public Optional<Condition> in(List<Condition> conditions) {
    String type = title();
    return conditions.stream().filter(condition -> condition.getType().equals(type)).findFirst();
  }

  /** The condition, if its status is True. */
  public Optional<Condition> trueIn(List<Condition> conditions) {
    return in(conditions).filter(condition -> condition.getStatus().equals("True"));
  }
}
