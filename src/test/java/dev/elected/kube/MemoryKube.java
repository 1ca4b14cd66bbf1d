package dev.elected.kube;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps objects by name, so that a test can put an edit between two reads. */
public class MemoryKube implements Kube {
  private final Map<String, HasMetadata> objects = new HashMap<>();
  private final Owner owner;
  private boolean refusesWrites;
  private JsonNode admitted;

  public MemoryKube(Owner owner) {
    this.owner = owner;
  }

  /** What a dry run returns. */
  public void admitAs(JsonNode object) {
    admitted = object;
  }

  public void refuseWrites() {
    refusesWrites = true;
  }

  @Override
  public <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
    return Optional.ofNullable(objects.get(name)).filter(type::isInstance).map(type::cast);
  }

  @Override
  public <T extends HasMetadata> T create(T object) {
    return update(object);
  }

  @Override
  public <T extends HasMetadata> T update(T object) {
    if (refusesWrites) {
      throw new KubernetesClientException("refused");
    }
    objects.put(object.getMetadata().getName(), object);
    return object;
  }

  @Override
  public <S, R extends CustomResource<?, S>> R updateStatus(R resource, S status) {
    resource.setStatus(status);
    return resource;
  }

  @Override
  public void delete(HasMetadata object) {
    objects.remove(object.getMetadata().getName());
  }

  @Override
  public Owner owner() {
    return owner;
  }

  @Override
  public void checkTerm() {}

  @Override
  public <T extends HasMetadata> List<T> list(Class<T> type, Map<String, String> labels) {
    throw new UnsupportedOperationException();
  }

  @Override
  public JsonNode dryRun(HasMetadata object) {
    return requireNonNull(admitted);
  }

  @Override
  public List<Event> eventsAbout(HasMetadata object) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void annotate(HasMetadata resource, String key, String value) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void patch(PodPatch patch) {
    throw new UnsupportedOperationException();
  }

  @Override
  public <T extends HasMetadata> T updateNamed(T object) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void patchNamed(HasMetadata object, ObjectNode patch) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void deleteNamed(Pod pod) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void forceDelete(Pod pod) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void evict(Pod pod) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void orphan(StatefulSet set, Collection<Pod> pods) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void dryRunUpdate(HasMetadata object) {
    throw new UnsupportedOperationException();
  }
}
