package dev.elected.candidacy;

import org.jspecify.annotations.Nullable;

/** The result of one call to a pod. */
public record Finding(Outcome outcome, String detail, @Nullable Double load) {
  public static final Finding PASSED = new Finding(Outcome.PASSED, "", null);

  /** A refusal shows that the pod can be reached. Silence may be the caller's own fault. */
  public enum Outcome {
    PASSED,
    /** It passed, and was then silent about its load. */
    UNWEIGHED,
    FAILED,
    SILENT
  }

  public static Finding failed(String detail) {
    return new Finding(Outcome.FAILED, detail, null);
  }

  public static Finding silent() {
    return new Finding(Outcome.SILENT, "no answer", null);
  }

  public boolean passed() {
    return outcome == Outcome.PASSED || outcome == Outcome.UNWEIGHED;
  }

  public boolean answered() {
    return outcome != Outcome.SILENT;
  }

  boolean answeredInFull() {
    return answered() && outcome != Outcome.UNWEIGHED;
  }
}
