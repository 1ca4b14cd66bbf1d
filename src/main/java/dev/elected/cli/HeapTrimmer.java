package dev.elected.cli;

import dev.elected.support.Repeating;
import java.time.Duration;

/**
 * Gives back the memory that a burst of work took, once it is over. The serial collector would grow
 * the heap to its limit before it looked for old garbage.
 */
final class HeapTrimmer implements Repeating.Round {
  private final long worthAPause;
  private long trimmed;
  private long last;

  /** It leaves a growth of up to that many MiB alone. */
  HeapTrimmer(int mebibytes) {
    this.worthAPause = (long) mebibytes << 20;
  }

  Repeating start() {
    return Repeating.start("heap", Duration.ofSeconds(5), this);
  }

  @Override
  public void run() {
    long size = Runtime.getRuntime().totalMemory();
    if (due(trimmed, last, size)) {
      System.gc();
      trimmed = Runtime.getRuntime().totalMemory();
    }
    last = size;
  }

  /** A large fleet's heap never stops growing, so it is not waited for beyond a third. */
  boolean due(long trimmed, long last, long size) {
    return size > trimmed + Math.max(worthAPause, trimmed / (size == last ? 10 : 3));
  }
}
