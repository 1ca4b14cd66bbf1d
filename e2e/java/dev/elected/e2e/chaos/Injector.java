package dev.elected.e2e.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Disks;
import dev.elected.e2e.support.Fleet;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes a fault happen to every cluster of a fleet, and counts it for those that it reached. */
final class Injector {
  private final Fleet fleet;
  private final Map<Cluster, Map<Fault, Integer>> counts;

  Injector(Fleet fleet) {
    this.fleet = fleet;
    this.counts = fleet.read(cluster -> new EnumMap<>(Fault.class));
  }

  Map<Fault, Integer> counts(Cluster cluster) {
    return counts.get(cluster);
  }

  /** Changes that a user asks for are not counted. */
  int total(Cluster cluster) {
    return counts(cluster).entrySet().stream()
        .filter(count -> count.getKey().kind != Fault.Kind.CHANGE)
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  /**
   * Returns once the fault has happened, and any outage is over, but before the clusters recover.
   */
  void inject(Fault fault, Round round) {
    switch (fault) {
      case POWER_LOSS -> onNode(fault, round, Sandbox::powerOff);
      case PARTITION -> onNode(fault, round, Sandbox::isolate);
      case KILL_OPERATOR -> onOperator(fault, Injector::kill);
      case FREEZE_OPERATOR ->
          onOperator(
              fault,
              leader -> Pods.freeze(leader).during(() -> Operator.awaitTakeoverFrom(leader)));
      default ->
          fleet.each(
              cluster -> {
                onCluster(fault, round, cluster);
                count(fault, cluster);
              });
    }
  }

  private static void onCluster(Fault fault, Round round, Cluster cluster) {
    List<Integer> victims = round.victims(cluster.status().leaderId());
    int victim = victims.get(0);
    switch (fault) {
      case RESIZE -> cluster.scale(round.size());
      case RESTART_ANNOTATION -> cluster.ask("restart").accepted();
      case SWITCHOVER -> cluster.ask("switchover").accepted();
      case MOVE_STORAGE -> moveStorage(cluster, round.aimsAtLeader());
      case MOVE_MEMBER ->
          cluster.askToReplace(victim, "node=" + Sandbox.nodes().get(round.node())).accepted();
      case DELETE_POD -> delete(cluster, List.of(victim));
      case DELETE_MANY_PODS -> delete(cluster, victims.subList(0, round.many()));
      case KILL_CONTAINER -> cluster.signalOnceRunning(victim, "KILL");
      case DELETE_CLAIM -> Disks.deleteClaim(cluster, victim);
      case BLANK_DISK -> Disks.blank(cluster, victim);
      default -> throw new IllegalArgumentException(fault + " is not a fault of one cluster");
    }
  }

  private static void moveStorage(Cluster cluster, boolean log) {
    JsonNode storage = cluster.status().resource().at("/spec/storage");
    String otherClass =
        storage.path("storageClassName").asText().equals("fast") ? "standard" : "fast";
    cluster.edit(
        log
            ? "storage: {log: %s}".formatted(storage.has("log") ? "null" : "{size: 1Gi}")
            : "storage: {storageClassName: %s}".formatted(otherClass));
  }

  private static void delete(Cluster cluster, List<Integer> ids) {
    Pods.delete(ids.stream().map(cluster::awaitPod).toList());
  }

  private void onNode(Fault fault, Round round, Function<String, Sandbox.Outage> outage) {
    String node = Sandbox.nodes().get(round.node());
    fleet.clusters().stream()
        .filter(cluster -> cluster.pods().stream().map(Pods::node).anyMatch(node::equals))
        .forEach(cluster -> count(fault, cluster));
    outage.apply(node).during(() -> Wait.lasting(round.outage()));
  }

  private void onOperator(Fault fault, Consumer<Pod> action) {
    action.accept(Operator.awaitRunningLeader());
    fleet.clusters().forEach(cluster -> count(fault, cluster));
  }

  /**
   * Deletes the pod too, or the kubelet's delay before a restart would grow from round to round.
   */
  private static void kill(Pod operator) {
    Pods.crash(operator);
    Pods.delete(List.of(operator));
  }

  private void count(Fault fault, Cluster cluster) {
    counts(cluster).merge(fault, 1, Integer::sum);
  }
}
