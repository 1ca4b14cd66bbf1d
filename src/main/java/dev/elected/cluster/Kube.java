package dev.elected.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.ElectedCluster;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The API server, within one namespace. Every write is checked against the operator's term first,
 * and is conditional on the version or UID that was read.
 */
public interface Kube {
  String namespace();

  /** Throws unless the operator's term still stands. */
  void checkTerm();

  <T extends HasMetadata> Optional<T> get(Class<T> type, String name);

  <T extends HasMetadata> List<T> list(Class<T> type, Map<String, String> labels);

  List<Event> eventsAbout(HasMetadata object);

  <T extends HasMetadata> T create(T object);

  <T extends HasMetadata> T update(T object);

  ElectedCluster updateStatus(ElectedCluster resource);

  /** Merges into the pod's metadata. A null value removes its key. */
  void patchMetadata(Pod pod, ObjectNode metadata);

  /** Asks whether the pod would be admitted, and stores nothing. */
  void dryRun(Pod pod);

  void delete(HasMetadata object);

  void forceDelete(Pod pod);

  void evict(Pod pod);

  /**
   * Whether another writer came first, which is no failure: the next pass reads the object anew.
   */
  static boolean raced(KubernetesClientException failure) {
    return failure.getCode() == 409 || failure.getCode() == 404;
  }

  /** The API server's own words for a failure, without the request around them. */
  static String causeOf(KubernetesClientException failure) {
    var status = failure.getStatus();
    return String.valueOf(
        status != null && status.getMessage() != null ? status.getMessage() : failure.getMessage());
  }

  /** Whether the API server turned the object down, so that sending it again cannot help. */
  static boolean rejected(KubernetesClientException failure) {
    return Set.of(400, 403, 422).contains(failure.getCode());
  }
}
