package dev.elected.e2e.move;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Changes;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Follows a cluster that is Ready through a move, in its pods and in its status. */
final class MoveWatch implements AutoCloseable {
  private final Cluster cluster;
  private final Status before;
  private final Map<String, String> oldClaims;
  private final Map<String, Pod> pods = new TreeMap<>();
  private final List<Status> statuses = new CopyOnWriteArrayList<>();
  private final List<SharedIndexInformer<?>> informers = new ArrayList<>();
  private int fewestReady = Integer.MAX_VALUE;

  MoveWatch(Cluster cluster) {
    this.cluster = cluster;
    before = cluster.awaitReady();
    oldClaims = cluster.claims();
    cluster.pods().forEach(pod -> pods.put(Pods.name(pod), pod));
    informers.add(cluster.watchPods(this::see));
    informers.add(
        cluster.resource().inform(new Changes<>(now -> statuses.add(new Status(Kube.json(now))))));
  }

  private synchronized void see(Pod pod) {
    pods.put(Pods.name(pod), pod);
    fewestReady = Math.min(fewestReady, (int) pods.values().stream().filter(Pods::isReady).count());
  }

  List<Status> statuses() {
    return statuses;
  }

  /** The members that lost their vote, first to last. */
  List<Integer> order() {
    return statuses.stream()
        .flatMap(
            status ->
                before.wantedIds().stream()
                    .filter(
                        id ->
                            status
                                .at("/members")
                                .valueStream()
                                .noneMatch(one -> one.path("id").asInt() == id)))
        .distinct()
        .toList();
  }

  /**
   * Waits for the end, and checks what holds of every move. Returns the claims that were replaced.
   */
  Set<String> awaitEnd() {
    awaitSameMembers();
    synchronized (this) {
      assertThat(fewestReady).as("Ready pods").isGreaterThanOrEqualTo(before.wantedReplicas());
    }
    assertThat(statuses).noneMatch(status -> status.is("Degraded"));
    if (!cluster.engine().equals(Engine.KUDU)) {
      assertThat(statuses)
          .extracting(status -> status.at("/endpoints"))
          .containsOnly(before.at("/endpoints"));
    }
    Map<String, String> now = cluster.claims();
    return oldClaims.keySet().stream()
        .filter(name -> !oldClaims.get(name).equals(now.get(name)))
        .collect(Collectors.toSet());
  }

  /** The same members, and no pod or claim of the spare. */
  private void awaitSameMembers() {
    cluster.awaitMoves();
    assertThat(cluster.awaitReady().at("/move").isMissingNode()).isTrue();
    List<String> names = before.wantedIds().stream().map(cluster::podName).toList();
    assertThat(cluster.pods()).extracting(Pods::name).containsExactlyInAnyOrderElementsOf(names);
    List<String> volumes =
        cluster.status().resource().at("/spec/storage").has("log")
            ? List.of("data-", "log-")
            : List.of("data-");
    Wait.untilAsserted(
        "the spare's claims and idle ones to go",
        () ->
            assertThat(cluster.claims())
                .containsOnlyKeys(
                    volumes.stream()
                        .flatMap(volume -> names.stream().map(volume::concat))
                        .toList()));
  }

  @Override
  public void close() {
    informers.forEach(SharedIndexInformer::close);
  }
}
