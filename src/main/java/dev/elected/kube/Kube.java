package dev.elected.kube;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The one way in which the operator writes to Kubernetes, on behalf of one resource. A write is
 * refused once the operator's term has ended. An update or deletion is refused for an object that
 * the resource does not own, and is conditional on the version or UID that was read.
 */
public interface Kube extends KubeReader {
  Owner owner();

  /** Throws unless the operator's term still stands. */
  void checkTerm();

  /**
   * Throws as a write that lost a race does, unless the resource still has that spec. Whatever was
   * read before this call has then been edited under no later one.
   */
  default void requireLatestSpec(HasMetadata resource) {
    ObjectMeta read = resource.getMetadata();
    if (get(resource.getClass(), read.getName())
        .map(HasMetadata::getMetadata)
        .filter(live -> live.getUid().equals(read.getUid()))
        .filter(live -> live.getGeneration().equals(read.getGeneration()))
        .isEmpty()) {
      throw new KubernetesClientException("its spec has just changed", HTTP_CONFLICT, null);
    }
  }

  List<Event> eventsAbout(HasMetadata object);

  /** The kubelet and the controllers give many of their reasons only in Events. */
  default Optional<String> latestWarning(HasMetadata object) {
    try {
      return eventsAbout(object).stream()
          .filter(
              event ->
                  event.getLastTimestamp() != null
                      && !"ExternalProvisioning".equals(event.getReason()))
          .max(
              Comparator.comparing(Event::getLastTimestamp)
                  .thenComparing(event -> "Warning".equals(event.getType())))
          .filter(event -> "Warning".equals(event.getType()))
          .map(event -> event.getReason() + ": " + event.getMessage());
    } catch (KubernetesClientException unreadable) {
      return Optional.of("its Events cannot be read: " + KubeErrors.causeOf(unreadable));
    }
  }

  <T extends HasMetadata> T create(T object);

  <T extends HasMetadata> T update(T object);

  /** Returns the resource as it was stored. */
  <S, R extends CustomResource<?, S>> R updateStatus(R resource, S status);

  /** Sets one annotation on a resource of ours. */
  void annotate(HasMetadata resource, String key, String value);

  /** It may be to a pod that is not ours: a group labels the pods that its spec selects. */
  void patch(PodPatch patch);

  /** Updates an object that is not ours, and that the spec names for the purpose. */
  <T extends HasMetadata> T updateNamed(T object);

  /** A JSON merge patch to such an object, or to the resource, at the version that was read. */
  void patchNamed(HasMetadata object, ObjectNode patch);

  /** Deletes a pod of a StatefulSet that the spec names for the purpose. */
  void deleteNamed(Pod pod);

  void delete(HasMetadata object);

  /** Deletes a StatefulSet and leaves its pods running. Those still go when the resource does. */
  void orphan(StatefulSet set, Collection<Pod> pods);

  void forceDelete(Pod pod);

  void evict(Pod pod);
}
