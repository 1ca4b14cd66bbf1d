package dev.elected.connect;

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
public final class Prompts<R extends HasMetadata> extends SimpleInboundEventSource<R> {
  private final Set<ResourceID> met = ConcurrentHashMap.newKeySet();

  public Prompts() {
    super("prompts");
  }

  public void meet(ResourceID id) {
    met.add(id);
  }

  public void forget(Predicate<ResourceID> gone) {
    met.removeIf(gone);
  }

  public void prompt(ResourceID id) {
    if (isRunning()) {
      propagateEvent(id);
    }
  }

  public void promptAll() {
    met.forEach(this::prompt);
  }
}
