package dev.elected.group;

import dev.elected.api.ConditionReason;
import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.kube.KubeErrors;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;

/** A cause for one of the two conditions that tell of trouble. */
record Problem(boolean stalls, ConditionReason cause) {

  /** The spec cannot be reached without an edit. */
  static Problem stalled(Reason reason, String message) {
    return new Problem(true, new ConditionReason(reason, message));
  }

  /** The group runs, or could, but needs a person. */
  static Problem degraded(Reason reason, String message) {
    return new Problem(false, new ConditionReason(reason, message));
  }

  /** What keeps that write from succeeding until a person acts, if anything does. */
  static Optional<Problem> of(Reason ifRejected, Runnable write) {
    try {
      write.run();
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(stalled(refusal.reason(), refusal.message()));
    } catch (KubernetesClientException failure) {
      if (!KubeErrors.rejected(failure)) {
        throw failure;
      }
      return Optional.of(stalled(ifRejected, KubeErrors.causeOf(failure)));
    }
  }

  static Problem foreignLease(String name) {
    return stalled(
        Reason.NAME_CONFLICT,
        "The Lease %s exists and is not this group's. Delete it, or give the group another name."
            .formatted(name));
  }

  static Problem storeUnavailable(String cause) {
    return degraded(
        Reason.STORE_UNAVAILABLE, "No new leader can be chosen until the store answers. " + cause);
  }
}
