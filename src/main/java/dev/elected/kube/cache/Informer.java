package dev.elected.kube.cache;

import static java.util.Objects.requireNonNullElse;

import dev.elected.kube.ResourceId;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of one kind, as they were last seen. They are shared, so nobody may change them. */
public final class Informer<T extends HasMetadata> {
  /** Told of each change, in order. It must not block. */
  public interface ChangeHandler<T> {
    /** Either is null for an object that is new, or gone. */
    void changed(@Nullable T before, @Nullable T after);
  }

  static final String EVERYWHERE = "";

  private final Map<String, SharedIndexInformer<T>> parts;

  /** By namespace, or one under {@link #EVERYWHERE}. */
  Informer(Map<String, SharedIndexInformer<T>> parts) {
    this.parts = parts;
    parts.values().forEach(part -> part.itemStore(new TrimmedStore<>()));
  }

  /** Leaves out the largest parts, which nothing reads from a cache. */
  private static final class TrimmedStore<T extends HasMetadata> extends BasicItemStore<T> {
    TrimmedStore() {
      super(Cache::metaNamespaceKeyFunc);
    }

    @Override
    public T put(String key, T object) {
      object.getMetadata().setManagedFields(List.of());
      if (object instanceof Pod pod) {
        pod.setSpec(null);
      }
      return super.put(key, object);
    }
  }

  public Optional<T> get(ResourceId id) {
    return partOf(id.namespace()).map(part -> part.getStore().getByKey(id.toString()));
  }

  /** Not by the library's indexes, which lose an object for a moment while it is updated. */
  public List<T> list(Predicate<T> test) {
    return parts.values().stream()
        .flatMap(part -> part.getStore().list().stream())
        .filter(test)
        .toList();
  }

  public List<T> list() {
    return list(object -> true);
  }

  public List<T> list(String namespace) {
    return list(object -> namespace.equals(object.getMetadata().getNamespace()));
  }

  /** Until then, it looks as if the namespace had none. */
  public boolean hasListed(String namespace) {
    return partOf(namespace).filter(SharedIndexInformer::hasSynced).isPresent();
  }

  private Optional<SharedIndexInformer<T>> partOf(String namespace) {
    return Optional.ofNullable(parts.getOrDefault(namespace, parts.get(EVERYWHERE)));
  }

  /** Tells of each object that changes. */
  public void onChange(Consumer<ResourceId> changed) {
    handle((before, after) -> changed.accept(ResourceId.of(requireNonNullElse(after, before))));
  }

  /** Tells of the resource that the label of a changed object names, or named. */
  public void onChange(String label, Consumer<ResourceId> changed) {
    onChange(object -> ResourceId.inLabel(object, label).stream(), changed);
  }

  /** Tells of the resources that a changed object concerns, or concerned. */
  public void onChange(Function<T, Stream<ResourceId>> concerned, Consumer<ResourceId> changed) {
    handle(
        (before, after) ->
            Stream.of(before, after)
                .filter(Objects::nonNull)
                .flatMap(concerned)
                .distinct()
                .forEach(changed));
  }

  /** Like {@link #onChange(Consumer)}, but not for a change of status or metadata alone. */
  public void onNewSpec(Consumer<ResourceId> changed) {
    handle(
        (before, after) -> {
          if (before == null || after == null || !specOf(before).equals(specOf(after))) {
            changed.accept(ResourceId.of(requireNonNullElse(after, before)));
          }
        });
  }

  private static List<Object> specOf(HasMetadata resource) {
    return List.of(resource.getMetadata().getUid(), resource.getMetadata().getGeneration());
  }

  public void handle(ChangeHandler<T> handler) {
    var events =
        new ResourceEventHandler<T>() {
          @Override
          public void onAdd(T object) {
            handler.changed(null, object);
          }

          @Override
          public void onUpdate(T before, T after) {
            handler.changed(before, after);
          }

          @Override
          public void onDelete(T object, boolean finalStateUnknown) {
            handler.changed(object, null);
          }
        };
    parts.values().forEach(part -> part.addEventHandler(events));
  }
}
