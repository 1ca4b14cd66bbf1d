package dev.elected.quorum;

import java.util.Arrays;
import java.util.List;

/**
 * The work on one stopped member's disk that the present stage of a {@link Refounding} calls for.
 *
 * @param newness of a surveyed disk: the higher, from the first number on, the newer its data
 */
public record Errand(State state, List<Long> newness, String message) {
  boolean isNewerThan(Errand other) {
    return Arrays.compare(newness.toArray(Long[]::new), other.newness.toArray(Long[]::new)) > 0;
  }

  /** How far it has come. */
  public enum State {
    RUNNING,
    DONE,
    /** The surveyed disk holds no data. */
    BLANK,
    /** It cannot start, or another try would end the same way, and a person should look. */
    STUCK
  }
}
