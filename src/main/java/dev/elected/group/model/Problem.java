package dev.elected.group.model;

import dev.elected.api.ConditionReason;
import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.election.StoreException;
import dev.elected.election.lease.ForeignRecordException;
import dev.elected.kube.KubeErrors;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;

/** Something that status tells of. */
public record Problem(Severity severity, ConditionReason cause) {

  public enum Severity {
    STALLED,
    DEGRADED,
    WAITING
  }

  /** The spec cannot be reached without an edit. */
  public static Problem stalled(Reason reason, String message) {
    return new Problem(Severity.STALLED, new ConditionReason(reason, message));
  }

  /** The group runs, or could, but needs a person. */
  public static Problem degraded(Reason reason, String message) {
    return new Problem(Severity.DEGRADED, new ConditionReason(reason, message));
  }

  /** Why there is no leader yet. It passes by itself. */
  public static Problem waiting(Reason reason, String message) {
    return new Problem(Severity.WAITING, new ConditionReason(reason, message));
  }

  /** What keeps that write from succeeding until a person acts, if anything does. */
  public static Optional<Problem> of(Reason ifRejected, Runnable write) {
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

  public static Problem of(StoreException failure) {
    String cause = String.valueOf(failure.getMessage());
    return failure instanceof ForeignRecordException
        ? stalled(Reason.NAME_CONFLICT, cause + " Delete it, or give the group another name.")
        : storeUnavailable(cause);
  }

  public static Problem storeUnavailable(String cause) {
    return degraded(
        Reason.STORE_UNAVAILABLE, "No new leader can be chosen until the store answers. " + cause);
  }
}
