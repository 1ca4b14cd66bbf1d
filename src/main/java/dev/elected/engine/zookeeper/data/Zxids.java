package dev.elected.engine.zookeeper.data;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** ZooKeeper's transaction IDs: an epoch, and a counter that begins at 1 in each. */
final class Zxids {
  private static final Pattern FILE =
      Pattern.compile("(snapshot|log)\\.([0-7]?[0-9a-f]{1,15})(\\.gz|\\.snappy)?");

  private Zxids() {}

  static long of(long epoch, long counter) {
    return epoch << 32 | counter;
  }

  static long epoch(long zxid) {
    return zxid >>> 32;
  }

  static long counter(long zxid) {
    return zxid & 0xffffffffL;
  }

  static boolean follows(long next, long last) {
    return next == last + 1 || (epoch(next) > epoch(last) && counter(next) == 1);
  }

  /**
   * Whether a history that ends there lacks nothing up to the goal. No transaction has counter 0.
   */
  static boolean reaches(long last, long goal) {
    return last >= goal || counter(goal) == 0;
  }

  static String text(long zxid) {
    return "0x" + Long.toHexString(zxid);
  }

  /** The files of that kind, snapshot or log, oldest first. */
  static List<Path> files(String kind, List<Path> all) {
    return all.stream()
        .filter(file -> name(file).matches() && String.valueOf(file.getFileName()).startsWith(kind))
        .sorted(Comparator.comparingLong(Zxids::inName))
        .toList();
  }

  /** The transaction before a snapshot began, or the first of a log. */
  static long inName(Path file) {
    Matcher name = name(file);
    return name.matches() ? Long.parseLong(name.group(2), 16) : -1;
  }

  private static Matcher name(Path file) {
    return FILE.matcher(String.valueOf(file.getFileName()));
  }
}
