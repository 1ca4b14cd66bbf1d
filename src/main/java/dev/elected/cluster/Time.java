package dev.elected.cluster;

import java.time.Instant;

/** The operator's two clocks. */
public interface Time {
  Time SYSTEM =
      new Time() {
        @Override
        public Instant now() {
          return Instant.now();
        }

        @Override
        public long nanos() {
          return System.nanoTime();
        }
      };

  /** For comparing with Kubernetes' timestamps. */
  Instant now();

  /** Monotonic, for timing what the operator sees itself. */
  long nanos();
}
