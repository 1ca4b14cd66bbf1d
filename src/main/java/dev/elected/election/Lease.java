package dev.elected.election;

import java.time.Duration;

/** The length of a lease, and the times that follow from it. */
public record Lease(Duration length, boolean failsafe) {

  /** A fifth of the length, in whole seconds where that is one or more. */
  public Duration renewalPeriod() {
    Duration fifth = length.dividedBy(5);
    return fifth.toSeconds() == 0 ? fifth : Duration.ofSeconds(fifth.toSeconds());
  }

  /** How long the holder counts on it: 2% less, since a challenger's clock may run faster. */
  public Duration trusted() {
    return length.minus(length.dividedBy(50));
  }

  static Lease of(Holder holder) {
    return new Lease(Duration.ofMillis(holder.leaseMillis()), holder.failsafe());
  }
}
