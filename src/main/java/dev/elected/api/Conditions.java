package dev.elected.api;

import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gathers a status's conditions, keeping each one's transition time while its truth holds. */
public final class Conditions {
  private static final int LONGEST_MESSAGE = 1000;

  private final List<Condition> before;
  private final long generation;
  private final String now;
  private final List<Condition> gathered = new ArrayList<>();

  public Conditions(List<Condition> before, long generation, Instant now) {
    this.before = before;
    this.generation = generation;
    this.now = now.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  public Conditions set(ConditionType type, boolean holds, ConditionReason cause) {
    return add(type, holds ? "True" : "False", cause);
  }

  public Conditions set(ConditionType type, boolean holds, Reason reason, String message) {
    return set(type, holds, new ConditionReason(reason, message));
  }

  /** True if there is a cause. */
  public Conditions set(
      ConditionType type, Optional<ConditionReason> cause, ConditionReason otherwise) {
    return set(type, cause.isPresent(), cause.orElse(otherwise));
  }

  /** For what was not observed. */
  public Conditions unknown(ConditionType type, String message) {
    return add(type, "Unknown", new ConditionReason(Reason.NOT_OBSERVED, message));
  }

  private Conditions add(ConditionType type, String status, ConditionReason cause) {
    String since =
        type.in(before)
            .filter(old -> old.getStatus().equals(status))
            .map(Condition::getLastTransitionTime)
            .orElse(now);
    gathered.add(
        new Condition(
            since,
            oneLine(cause.message()),
            generation,
            cause.reason().title(),
            status,
            type.title()));
    return this;
  }

  public List<Condition> list() {
    return List.copyOf(gathered);
  }

  /** Text that may hold a user's or a server's words, made fit for a condition, Event or log. */
  public static String oneLine(String text) {
    String line = text.replaceAll("[\\p{Cc}\\u2028\\u2029]+", " ").strip();
    return line.length() <= LONGEST_MESSAGE ? line : line.substring(0, LONGEST_MESSAGE) + "...";
  }
}
