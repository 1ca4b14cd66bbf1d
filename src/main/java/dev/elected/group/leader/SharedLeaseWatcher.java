package dev.elected.group.leader;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.elected.candidacy.Group;
import dev.elected.connect.JsonApi;
import dev.elected.election.lease.LeaseRegister;
import dev.elected.election.lease.LeaseWatcher;
import dev.elected.kube.lite.ListWatch;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows Leases through one watch for each namespace, in place of two connections for each group.
 * A follower that falls behind skips to the latest state, and holds up no other.
 */
public final class SharedLeaseWatcher implements LeaseWatcher {
  private final JsonApi api;
  private final Map<String, NamespaceLeases> namespaces = new HashMap<>();

  /** Its followers are guarded by the watcher. */
  private final class NamespaceLeases implements ListWatch.ListListener<JsonNode> {
    final SetMultimap<String, Semaphore> followers = HashMultimap.create();
    final ListWatch<JsonNode> watch;

    NamespaceLeases(String namespace) {
      String ours = LeaseRegister.path(namespace) + "?labelSelector=" + Group.LABEL;
      watch = new ListWatch<>(api, ours, SharedLeaseWatcher::trimmed, this);
    }

    @Override
    public void listed() {
      synchronized (SharedLeaseWatcher.this) {
        followers.values().forEach(Semaphore::release);
      }
    }

    @Override
    public void changed(@Nullable JsonNode before, @Nullable JsonNode after) {
      String name = requireNonNullElse(after, before).at("/metadata/name").asText();
      synchronized (SharedLeaseWatcher.this) {
        followers.get(name).forEach(Semaphore::release);
      }
    }
  }

  public SharedLeaseWatcher(JsonApi api) {
    this.api = api;
  }

  @Override
  public void follow(String namespace, String name, Consumer<Optional<JsonNode>> changes)
      throws InterruptedException {
    var news = new Semaphore(0);
    NamespaceLeases leases = join(namespace, name, news);
    try {
      Optional<JsonNode> told = Optional.empty();
      while (true) {
        Optional<JsonNode> now = leases.watch.item(name);
        if (!now.equals(told)) {
          changes.accept(now);
          told = now;
        }
        news.acquire();
        news.drainPermits();
      }
    } finally {
      leave(namespace, leases, name, news);
    }
  }

  private synchronized NamespaceLeases join(String namespace, String name, Semaphore news) {
    NamespaceLeases leases = namespaces.computeIfAbsent(namespace, NamespaceLeases::new);
    leases.followers.put(name, news);
    return leases;
  }

  private synchronized void leave(
      String namespace, NamespaceLeases leases, String name, Semaphore news) {
    leases.followers.remove(name, news);
    if (leases.followers.isEmpty()) {
      namespaces.remove(namespace);
      leases.watch.close();
    }
  }

  private static JsonNode trimmed(JsonNode lease) {
    ((ObjectNode) lease.path("metadata")).remove("managedFields");
    return lease;
  }
}
