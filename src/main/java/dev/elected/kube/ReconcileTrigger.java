package dev.elected.kube;

import dev.elected.support.Repeating;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.ResourceCache;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Calls for passes that no Kubernetes event would. It keeps its own list of the resources, since a
 * term can be won before the cache has started.
 */
public final class ReconcileTrigger<R extends HasMetadata> extends SimpleInboundEventSource<R> {
  private static final Duration LOOK_FOR_DELETIONS = Duration.ofMillis(500);

  private final Set<ResourceID> known = ConcurrentHashMap.newKeySet();

  public ReconcileTrigger() {
    super("prompts");
  }

  public void register(ResourceID id) {
    known.add(id);
  }

  public void forget(Predicate<ResourceID> gone) {
    known.removeIf(gone);
  }

  /**
   * Tells of each known resource once it has left the cache. Under Quarkus, the SDK calls no
   * reconciler for the deletion of a resource that has no finalizer, whatever its annotation says.
   */
  public void onDeletion(ResourceCache<R> cache, Consumer<ResourceID> deleted) {
    Repeating.start(
        "deletions",
        LOOK_FOR_DELETIONS,
        () -> {
          for (ResourceID id : Set.copyOf(known)) {
            if (!cache.contains(id) && known.remove(id)) {
              deleted.accept(id);
            }
          }
        });
  }

  public void trigger(ResourceID id) {
    if (isRunning()) {
      propagateEvent(id);
    }
  }

  public void triggerAll() {
    known.forEach(this::trigger);
  }
}
