package dev.elected.cluster.model;

import dev.elected.api.Conditions;
import dev.elected.api.Refusal;
import dev.elected.election.LostLeadershipException;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.Owner;
import dev.elected.quorum.FailureHistory;
import dev.elected.support.Clocks;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Lets the parts of a pass fail one by one. Status shows a failure until its part next succeeds, so
 * it does not flicker during a try.
 */
public final class PassErrors {
  private static final Logger LOG = Logger.getLogger(PassErrors.class);

  /** The writes of a pass that are safe without each other. */
  public enum Part {
    LABELS,
    STEP,
    /** What only a member that is yet to join needs. */
    JOINER,
    /** The StatefulSet and Services that a migration takes over. */
    OLD_CLUSTER,
    LEADER_SERVICE,
    CONNECTION,
    ROOT_SECRET,
    CLIENT_SERVICE,
    NETWORK_POLICY,
    STORAGE,
    FULL_DISKS,
    CLEAN_UP,
    /** Whatever ended the pass early. */
    PASS
  }

  private final Owner owner;
  private final Clocks clocks;
  private final Map<Part, RuntimeException> failed = new EnumMap<>(Part.class);
  private OptionalLong since = OptionalLong.empty();
  private boolean raced;

  public PassErrors(Owner owner, Clocks clocks) {
    this.owner = owner;
    this.clocks = clocks;
  }

  public void beginPass() {
    raced = false;
  }

  /** Returns whether the work succeeded. */
  public boolean attempt(Part part, Runnable work) {
    return resultOf(
            part,
            () -> {
              work.run();
              return part;
            })
        .isPresent();
  }

  /** Absent if the work failed. Only the end of the operator's term gets past it. */
  public <T> Optional<T> resultOf(Part part, Supplier<T> work) {
    try {
      T result = work.get();
      clear(part);
      return Optional.of(result);
    } catch (RuntimeException failure) {
      note(part, failure);
      return Optional.empty();
    }
  }

  public void clear(Part part) {
    failed.remove(part);
  }

  /** For a pass that tries no other parts. */
  public void keepOnly(Part part) {
    failed.keySet().retainAll(Set.of(part));
  }

  public void note(Part part, RuntimeException failure) {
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
        LOG.warnf("%s: %s", owner, Conditions.oneLine(KubeErrors.causeOf(failure)));
      }
    }
  }

  public Optional<String> causeOf(Part part) {
    return Optional.ofNullable(failed.get(part)).map(KubeErrors::causeOf);
  }

  public boolean has(Part part) {
    return failed.containsKey(part);
  }

  /** Whether this pass lost a race for an object, and so left something undone. */
  public boolean raced() {
    return raced;
  }

  public Optional<Refusal> refusal() {
    return failed.values().stream()
        .filter(Refusal.class::isInstance)
        .map(Refusal.class::cast)
        .findFirst();
  }

  public Optional<String> cause() {
    return failed.values().stream()
        .filter(failure -> !(failure instanceof Refusal))
        .map(KubeErrors::causeOf)
        .findFirst();
  }

  /** Ends the pass. The longer passes have been failing, the longer the next should wait. */
  public Duration backoff() {
    if (failed.isEmpty() && !raced) {
      since = OptionalLong.empty();
      return Duration.ZERO;
    }
    since = OptionalLong.of(since.orElse(clocks.nanos()));
    return FailureHistory.backoff(Duration.ofNanos(clocks.nanos() - since.getAsLong()));
  }
}
