package dev.elected.kube.cache;

import dev.elected.kube.OperatorConfig;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** One informer for each kind and selector, in each namespace that the operator watches. */
@Singleton
public final class Informers {
  private static final Logger LOG = Logger.getLogger(Informers.class);
  private static final Duration LONGEST_START = Duration.ofSeconds(30);
  private static final long PAGE = 200;

  private final KubernetesClient client;
  private final OperatorConfig config;
  private final Map<List<Object>, Informer<?>> shared = new ConcurrentHashMap<>();
  private final List<SharedIndexInformer<?>> all = new CopyOnWriteArrayList<>();

  Informers(KubernetesClient client, OperatorConfig config) {
    this.client = client;
    this.config = config;
  }

  /** Those that this release manages. */
  public <T extends HasMetadata> Informer<T> selected(Class<T> type) {
    return of(type, config.selector().orElse(""));
  }

  /** Call it before {@link #start}. An empty selector takes every object. */
  @SuppressWarnings("unchecked")
  public <T extends HasMetadata> Informer<T> of(Class<T> type, String selector) {
    return (Informer<T>)
        shared.computeIfAbsent(List.of(type, selector), unused -> create(type, selector));
  }

  private <T extends HasMetadata> Informer<T> create(Class<T> type, String selector) {
    Map<String, SharedIndexInformer<T>> parts = new HashMap<>();
    for (String namespace : Set.copyOf(config.namespaces().orElse(List.of(Informer.EVERYWHERE)))) {
      var resources = client.resources(type);
      Informable<T> objects =
          namespace.equals(Informer.EVERYWHERE)
              ? resources.inAnyNamespace().withLabelSelector(selector)
              : resources.inNamespace(namespace).withLabelSelector(selector);
      // It keeps trying, since Helm may create the CRDs and roles a moment after this pod.
      parts.put(
          namespace,
          objects.withLimit(PAGE).runnableInformer(0).exceptionHandler((started, failure) -> true));
    }
    all.addAll(parts.values());
    return new Informer<>(parts);
  }

  /**
   * Completes once all have their objects, or once the other namespaces have waited long enough.
   */
  public CompletableFuture<Void> start() {
    var lists =
        all.stream()
            .map(one -> one.start().toCompletableFuture())
            .toArray(CompletableFuture[]::new);
    return CompletableFuture.allOf(lists)
        .orTimeout(LONGEST_START.toSeconds(), TimeUnit.SECONDS)
        .exceptionally(
            failure -> {
              LOG.warnf("Starting without these, which cannot be listed yet: %s", behind());
              return null;
            });
  }

  /** The kinds that are not being followed now. */
  public List<String> behind() {
    return all.stream()
        .filter(one -> !one.hasSynced() || !one.isWatching())
        .map(one -> HasMetadata.getPlural(one.getApiTypeClass()))
        .distinct()
        .toList();
  }

  void stop(@Observes ShutdownEvent unused) {
    all.forEach(SharedIndexInformer::stop);
  }
}
