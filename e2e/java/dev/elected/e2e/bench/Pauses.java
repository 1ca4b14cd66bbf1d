package dev.elected.e2e.bench;

import static dev.elected.e2e.support.Kube.API;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Store;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/**
 * The longest time in which a cluster acknowledged no write. A client on each member writes every
 * 20 ms, and gives a write a quarter of a second, since a proposal that is lost gets no answer.
 */
final class Pauses implements AutoCloseable {
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(3);
  private final ExecutorService calls = Executors.newCachedThreadPool();
  private final Map<Integer, Store> stores = new ConcurrentHashMap<>();
  private final SharedIndexInformer<Pod> pods;
  private final Cluster cluster;
  private long last;
  private long longest;

  Pauses(Cluster cluster) {
    this.cluster = cluster;
    pods =
        API.pods()
            .inNamespace(cluster.namespace())
            .withLabel(Cluster.LABEL, cluster.name())
            .inform();
    IntStream.rangeClosed(1, 3)
        .forEach(
            id -> {
              var unused =
                  threads.scheduleWithFixedDelay(() -> write(id), 0, 20, TimeUnit.MILLISECONDS);
            });
  }

  /** In seconds, from before the change until writes have resumed after it. */
  double during(Runnable change) {
    awaitWrite();
    synchronized (this) {
      longest = 0;
    }
    change.run();
    awaitWrite();
    synchronized (this) {
      return longest / 1e9;
    }
  }

  private void awaitWrite() {
    long asked = System.nanoTime();
    Wait.until(
        "a write",
        () -> {
          synchronized (this) {
            return last != 0 && last - asked > 0;
          }
        });
  }

  private void write(int id) {
    Pod pod = pods.getStore().getByKey(cluster.namespace() + "/" + cluster.podName(id));
    if (pod == null || !Pods.isReady(pod)) {
      return;
    }
    Store store = stores.computeIfAbsent(id, unused -> cluster.engine().connect(pod));
    try {
      calls.submit(() -> store.write(UUID.randomUUID().toString())).get(250, TimeUnit.MILLISECONDS);
      acknowledged();
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      stores.remove(id);
      calls.execute(store::close);
    }
  }

  private synchronized void acknowledged() {
    long now = System.nanoTime();
    longest = Math.max(longest, now - last);
    last = now;
  }

  @Override
  public void close() {
    threads.shutdownNow();
    stores.values().forEach(Store::close);
    calls.shutdown();
    pods.close();
  }
}
