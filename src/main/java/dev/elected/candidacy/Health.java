package dev.elected.candidacy;

import dev.elected.election.policy.Candidate.Fitness;

/**
 * A pod's probes so far, damped: it takes three in a row to change the verdict either way.
 *
 * @param against how many of the latest findings went against the verdict
 * @param proven whether it has ever passed; the first pass of a new pod counts at once
 * @param silences how many of the latest findings lacked an answer, counted up to three
 */
public record Health(boolean healthy, int against, boolean proven, Finding last, int silences) {
  static final Health UNKNOWN = new Health(true, 0, false, Finding.failed("not probed yet"), 0);
  private static final int IN_A_ROW = 3;

  Health after(Finding finding) {
    if (finding.passed() == healthy || (finding.passed() && !proven)) {
      return next(finding.passed(), 0, finding);
    }
    return against + 1 < IN_A_ROW
        ? next(healthy, against + 1, finding)
        : next(!healthy, 0, finding);
  }

  /** After silence that may have been the prober's own, which counts for nothing. */
  Health afterBlindRound() {
    return next(healthy, 0, Finding.silent());
  }

  /** The load outlasts a short silence, for an overloaded pod is the likeliest to be slow. */
  private Health next(boolean verdict, int nowAgainst, Finding finding) {
    int missed = finding.answeredInFull() ? 0 : Math.min(silences + 1, IN_A_ROW);
    Finding kept =
        missed > 0 && missed < IN_A_ROW
            ? new Finding(finding.outcome(), finding.detail(), last.load())
            : finding;
    return new Health(verdict, nowAgainst, proven || finding.passed(), kept, missed);
  }

  /** As if its latest probes had passed, where at most that many went unanswered. */
  Health excusing(int most) {
    return last.answered() || silences > most
        ? this
        : new Health(healthy, 0, proven, new Finding(Finding.Outcome.PASSED, "", last.load()), 0);
  }

  public Fitness fitness() {
    if (!healthy) {
      return Fitness.UNFIT;
    }
    return last.passed() ? Fitness.FIT : Fitness.DOUBTFUL;
  }

  public String trouble() {
    if (equals(UNKNOWN)) {
      return "has not been probed yet";
    }
    return last.passed() ? "is recovering from failed probes" : "fails its probe: " + last.detail();
  }
}
