package dev.elected.cluster;

import dev.elected.kube.KubeErrors;
import dev.elected.kube.Owner;
import dev.elected.api.Conditions;
import dev.elected.election.LostLeadershipException;
import dev.elected.api.Refusal;
import dev.elected.quorum.Setbacks;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Lets the parts of a pass fail one by one. Status shows a failure until its part next succeeds, so
 * it does not flicker during a try.
 */
final class Failures {
  private static final Logger LOG = Logger.getLogger(Failures.class);

  /** The writes of a pass that are safe without each other. */
  enum Part {
    LABELS,
    STEP,
    /** What only a member that is yet to join needs. */
    JOINER,
    LEADER_SERVICE,
    CONNECTION,
    CLIENT_SERVICE,
    NETWORK_POLICY,
    STORAGE,
    CLEAN_UP,
    /** Whatever ended the pass early. */
    PASS
  }

  private final Owner owner;
  private final Time time;
  private final Map<Part, RuntimeException> failed = new EnumMap<>(Part.class);
  private OptionalLong since = OptionalLong.empty();
  private boolean raced;

  Failures(Owner owner, Time time) { this.owner = owner;
    this.time = time;
  }

  void beginPass() {
    raced = false;
  }

  /** Returns whether the work succeeded. Only the end of the operator's term gets past it. */
  boolean attempt(Part part, Runnable work) {
    try {
      work.run();
      clear(part);
      return true;
    } catch (RuntimeException failure) {
      note(part, failure);
      return false;
    }
  }

  void clear(Part part) {
    failed.remove(part);
  }

  /** For a pass that tries no other parts. */
  void keepOnly(Part part) {
    failed.keySet().retainAll(Set.of(part));
  }

  void note(Part part, RuntimeException failure) {
    if (failure instanceof LostLeadershipException) {
      throw failure;
    }
    if (KubeErrors.raced(failure)) {
      raced = true;
      return;
    }
    RuntimeException last = failed.put(part, failure);
    if (last == null || !KubeErrors.causeOf(last).equals(KubeErrors.causeOf(failure))) {
      if (!KubeErrors.isExpected(failure)) {
        LOG.errorf(failure, "%s: a pass failed", owner);
      } else if (part == Part.PASS && failure instanceof KubernetesClientException) {
        LOG.warnf(
            "%s: %s", owner, Conditions.oneLine(KubeErrors.causeOf(failure)));
      }
    }
  }

  

  Optional<String> causeOf(Part part) {
    return Optional.ofNullable(failed.get(part)).map(KubeErrors::causeOf);
  }

  boolean has(Part part) {
    return failed.containsKey(part);
  }

  /** Whether this pass lost a race for an object, and so left something undone. */
  boolean raced() {
    return raced;
  }

  Optional<Refusal> refusal() {
    return failed.values().stream()
        .filter(Refusal.class::isInstance)
        .map(Refusal.class::cast)
        .findFirst();
  }

  Optional<String> cause() {
    return failed.values().stream()
        .filter(failure -> !(failure instanceof Refusal))
        .map(KubeErrors::causeOf)
        .findFirst();
  }

  /** Ends the pass. The longer passes have been failing, the longer the next should wait. */
  Duration backoff() {
    if (failed.isEmpty() && !raced) {
      since = OptionalLong.empty();
      return Duration.ZERO;
    }
    since = OptionalLong.of(since.orElse(time.nanos()));
    return Setbacks.backoff(Duration.ofNanos(time.nanos() - since.getAsLong()));
  }
}
