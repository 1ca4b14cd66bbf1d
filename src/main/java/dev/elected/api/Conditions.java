package dev.elected.api;

import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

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

  public Conditions set(String type, boolean holds, String reason, String message) {
    return add(type, holds ? "True" : "False", reason, message);
  }

  /** For what was not observed. */
  public Conditions unknown(String type, String reason, String message) {
    return add(type, "Unknown", reason, message);
  }

  private Conditions add(String type, String status, String reason, String message) {
    String since =
        before.stream()
            .filter(old -> old.getType().equals(type) && old.getStatus().equals(status))
            .map(Condition::getLastTransitionTime)
            .findFirst()
            .orElse(now);
    gathered.add(new Condition(since, oneLine(message), generation, reason, status, type));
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
