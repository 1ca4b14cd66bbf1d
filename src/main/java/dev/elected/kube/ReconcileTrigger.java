package dev.elected.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Calls for passes that no Kubernetes event would. It keeps its own list of the resources, since a
 * term can be won before the cache has started.
 */
public final class ReconcileTrigger<R extends HasMetadata> extends SimpleInboundEventSource<R> {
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

  public void trigger(ResourceID id) {
    if (isRunning()) {
      propagateEvent(id);
    }
  }

  public void triggerAll() {
    known.forEach(this::trigger);
  }
}
