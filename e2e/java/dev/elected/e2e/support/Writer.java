package dev.elected.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * A client that keeps writing new keys and remembers those that were acknowledged. It stays with
 * one member until a write fails, then takes any other that is Ready, so it follows resizes.
 */
public final class Writer implements AutoCloseable {
  private final Cluster cluster;
  private final String prefix = UUID.randomUUID().toString().substring(0, 4);
  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final SharedIndexInformer<Pod> members; // a cache, so writing needs no API server
  private final Future<?> writing;
  private Optional<Store> store = Optional.empty();
  private long attempts;

  Writer(Cluster cluster) {
    this.cluster = cluster;
    members = cluster.watchPods(pod -> {});
    writing = thread.scheduleWithFixedDelay(this::writeOne, 0, 100, TimeUnit.MILLISECONDS);
  }

  private void writeOne() {
    String key = prefix + "-" + attempts++;
    try {
      store = store.or(this::connect);
      if (store.isPresent()) {
        store.get().write(key);
        acknowledged.add(key);
      }
    } catch (Store.Unavailable notAcknowledged) {
      disconnect();
    }
  }

  private Optional<Store> connect() {
    List<Pod> ready = new ArrayList<>(members.getStore().list());
    Collections.shuffle(ready);
    return ready.stream().filter(Pods::isReady).findFirst().map(cluster.engine()::connect);
  }

  private void disconnect() {
    store.ifPresent(Store::close);
    store = Optional.empty();
  }

  public int acknowledged() {
    return acknowledged.size();
  }

  /** Returns once a write that began after this call has been acknowledged. */
  public void awaitProgress() {
    int enough = acknowledged() + 2;
    Wait.until(
        cluster + " to acknowledge a write",
        () -> {
          if (writing.isDone()) {
            writing.get(); // throws what ended it
          }
          return acknowledged() >= enough;
        });
  }

  /** Checks that the cluster takes writes, and that every member holds all acknowledged so far. */
  public void verify() {
    awaitProgress();
    Set<String> expected = Set.copyOf(acknowledged);
    for (int id : cluster.status().wantedIds()) {
      Set<String> lost = new TreeSet<>(expected);
      lost.removeAll(cluster.keysOn(id));
      assertThat(lost)
          .as("acknowledged writes that %s lacks, of %d", cluster.podName(id), expected.size())
          .isEmpty();
    }
  }

  @Override
  public void close() {
    if (thread.isShutdown()) {
      return;
    }
    writing.cancel(false);
    thread.execute(this::disconnect);
    thread.shutdown();
    members.close();
  }
}
