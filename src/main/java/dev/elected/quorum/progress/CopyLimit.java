package dev.elected.quorum.progress;

import java.util.HashSet;
import java.util.Set;

/**
 * Counts copies of the data. One that has had to begin anew too often is going round in circles.
 */
public final class CopyLimit {
  private static final int MOST_COPIES = 3;

  private final Set<String> copies = new HashSet<>();

  /** Whether that copy is among the first few since the last reset. */
  public boolean admits(String copy) {
    if (copies.size() < MOST_COPIES) {
      copies.add(copy);
    }
    return copies.contains(copy);
  }

  public void reset() {
    copies.clear();
  }
}
