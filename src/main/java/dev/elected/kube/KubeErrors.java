package dev.elected.kube;

import dev.elected.api.Refusal;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;

/** Tells the API server's failures apart. */
public final class KubeErrors {
  private KubeErrors() {}

  /**
   * Whether another writer came first, which is no failure: the next pass reads the object anew.
   */
  public static boolean raced(Exception failure) {
    return failure instanceof KubernetesClientException refused
        && Set.of(404, 409).contains(refused.getCode());
  }

  /** Whether the API server turned the object down, so that sending it again cannot help. */
  public static boolean rejected(KubernetesClientException failure) {
    return Set.of(400, 403, 422).contains(failure.getCode());
  }

  /** Whether it is the world's doing, and not a bug of ours. */
  public static boolean isExpected(Exception failure) {
    return failure instanceof Refusal
        || failure instanceof NotYet
        || failure instanceof KubernetesClientException
        || failure instanceof UncheckedIOException
        || failure instanceof IOException;
  }

  /** In the words of whoever refused, with no request around them and no stack frames. */
  public static String causeOf(Exception failure) {
    if (failure instanceof KubernetesClientException refused
        && refused.getStatus() != null
        && refused.getStatus().getMessage() != null) {
      return refused.getStatus().getMessage();
    }
    return isExpected(failure) && failure.getMessage() != null
        ? failure.getMessage()
        : failure.toString().lines().findFirst().orElse("");
  }
}
