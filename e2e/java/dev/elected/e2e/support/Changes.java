package dev.elected.e2e.support;

import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.util.function.Consumer;

/** Hands every state of a watched object to one method. */
public record Changes<T>(Consumer<T> seen) implements ResourceEventHandler<T> {
  @Override
  public void onAdd(T object) {
    seen.accept(object);
  }

  @Override
  public void onUpdate(T before, T object) {
    seen.accept(object);
  }

  @Override
  public void onDelete(T object, boolean finalStateUnknown) {
    seen.accept(object);
  }
}
