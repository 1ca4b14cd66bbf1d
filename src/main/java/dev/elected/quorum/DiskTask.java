package dev.elected.quorum;

import java.util.Arrays;
import java.util.List;

/**
 * The work on one stopped member's disk that the present stage of a {@code Rebootstrap} calls for.
 *
 * @param newness of a surveyed disk: the higher, from the first number on, the newer its data
 */
public record DiskTask(TaskState state, List<Long> newness, String message) {
  boolean isNewerThan(DiskTask other) {
    return Arrays.compare(newness.toArray(Long[]::new), other.newness.toArray(Long[]::new)) > 0;
  }

  /** How far it has come. */
  public enum TaskState {
    RUNNING,
    DONE,
    /** The surveyed disk holds no data. */
    BLANK,
    /** It cannot start, or another try would end the same way, and a person should look. */
    STUCK
  }
}
