package dev.elected.quorum.simulation;

/** A broken rule. The operator catches exceptions, so it is none. */
final class Violation extends Error {
  private static final long serialVersionUID = 1;

  Violation(String rule) {
    super(rule, null, false, false);
  }

  static void unless(boolean holds, String rule) {
    if (!holds) {
      throw new Violation(rule);
    }
  }
}
