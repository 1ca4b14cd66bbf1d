package dev.elected.support;

import java.time.Instant;

/** The operator's two clocks. */
public interface Clocks {
  Clocks SYSTEM =
      new Clocks() {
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
