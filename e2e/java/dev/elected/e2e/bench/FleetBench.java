package dev.elected.e2e.bench;

import dev.elected.e2e.group.Group;
import dev.elected.e2e.group.Workloads;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * What the operator costs when settled, with a small fleet and with one ten times the size. CPU is
 * taken over whole minutes, since it rereads everything about once in each.
 */
class FleetBench extends Bench {
  private static final Duration STEP = Duration.ofSeconds(10);
  private static final int STEPS_PER_MINUTE = 6;
  private static final int GROUPS_PER_CLUSTER = 10;
  private static final int BARE_QUARKUS_MIB = 135;
  private static final int CHARTS_LIMIT_MIB = 512;
  private static final String ALL_WELL = "fleet: new leader to status";
  private static final String FREEZING = "fleet: the same, just as 10 clusters freeze";
  private static final String FROZEN = "fleet: the same, while they stay frozen";

  // Ninety members and their probes take more than two cores.
  private static final long MEMBERS = Settings.number("FLEET_MEMBERS", 1);
  private static final String CALM = "config: {heartbeat-interval: 1000, election-timeout: 5000}";

  private static final Pattern WRITES =
      Pattern.compile(
          "apiserver_request_total\\{.*resource=\"(?!leases|nodes)\\w+\",scope.*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*");

  private final List<Cluster> clusters = new ArrayList<>();

  @Test
  void measure(Scene scene) {
    Operator.stop().close(); // A fresh process, with no garbage from other work.
    grow(scene, 3, "replicas: 3");
    settled(scene, "3 clusters, 30 groups", 1.4 * BARE_QUARKUS_MIB);
    grow(scene, 30, CALM + ", replicas: " + MEMBERS);
    settled(scene, "30 clusters, 300 groups", 300);
    Figures.total(
        "ten times the fleet: CPU",
        Figures.median("30 clusters, 300 groups: CPU")
            / Figures.median("3 clusters, 30 groups: CPU"),
        "times",
        10);

    elections(ALL_WELL);
    List<Cluster> third = clusters.subList(20, 30);
    List<Sandbox.Outage> frozen =
        third.stream().flatMap(cluster -> cluster.pods().stream()).map(Pods::freeze).toList();
    try {
      elections(FREEZING);
      third.forEach(cluster -> await(cluster.resource(), status -> status.is("Degraded")));
      elections(FROZEN);
    } finally {
      frozen.forEach(Sandbox.Outage::close);
    }
    Figures.limit(ALL_WELL, "s", 0.25);
    Figures.note(FREEZING, "s");
    Figures.compare(FROZEN, ALL_WELL, "before", 1);
  }

  private void elections(String name) {
    for (int run = 0; run < Figures.REPEATS; run++) {
      Figures.add(name, Elections.secondsToStatus(clusters.get(run % 3)));
    }
  }

  /** Pods first, while the machine is idle; then one group on each workload at a time. */
  private void grow(Scene scene, int size, String spec) {
    List<String> apps = new ArrayList<>();
    while (clusters.size() < size) {
      var cluster = new Cluster(Engine.ETCD, scene.namespace(), "etcd" + clusters.size());
      scene.apply(manifest(cluster, "resources: {requests: {cpu: 1m}}, " + spec));
      apps.add("web" + clusters.size());
      Workloads.smallWeb(scene, "web" + clusters.size());
      clusters.add(cluster);
    }
    clusters.forEach(Cluster::awaitReady);
    for (int n = 0; n < GROUPS_PER_CLUSTER; n++) {
      String suffix = "x" + n;
      List<Group> groups =
          apps.stream().map(app -> new Group(scene.namespace(), app + suffix, app)).toList();
      scene.apply(
          groups.stream()
              .map(group -> group.manifest(Workloads.PROBED))
              .collect(Collectors.joining("\n")));
      groups.forEach(group -> group.awaitMembers(2));
    }
  }

  private static void settled(Scene scene, String fleet, double mostMiB) {
    Pod operator = Operator.awaitLeader();
    Wait.lasting(STEP.multipliedBy(2));
    Set<String> leases = leases(scene);
    long writes = writes();
    List<double[]> clocks = new ArrayList<>(List.of(cpuAndClock(operator)));
    for (int step = 1; step < STEPS_PER_MINUTE + Figures.REPEATS; step++) {
      Wait.lasting(STEP);
      double[] last = cpuAndClock(operator);
      clocks.add(last);
      if (step >= STEPS_PER_MINUTE) {
        double[] first = clocks.get(step - STEPS_PER_MINUTE);
        Figures.add(fleet + ": CPU", (last[0] - first[0]) / (last[1] - first[1]));
        Figures.add(fleet + ": resident", residentMiB(operator));
      }
    }
    Figures.limit(fleet + ": resident", "MiB", mostMiB);
    Figures.limit(fleet + ": CPU", "cores", 0.25);
    long leasesWritten = leases(scene).stream().filter(lease -> !leases.contains(lease)).count();
    Figures.total(fleet + ": API writes", (double) (writes() - writes + leasesWritten), "", 0);
    Figures.total(
        fleet + ": highest resident since its start",
        mebibytes(operator, "VmHWM"),
        "MiB",
        CHARTS_LIMIT_MIB);
  }

  /** By the API server's own count, so that a write that changes nothing or fails is in it too. */
  static long writes() {
    // Kubernetes repeats its Events about unbound claims by a PATCH. The operator only creates
    // them.
    return Kube.sumOfMetrics(
        WRITES
            .asMatchPredicate()
            .and(line -> !line.matches(".*resource=\"events\".*verb=\"PATCH\".*")));
  }

  /**
   * Nodes and the operator renew Leases of their own, so the groups' are told by their versions.
   */
  private static Set<String> leases(Scene scene) {
    String format =
        "jsonpath={range .items[*]}{.metadata.uid} {.metadata.resourceVersion}{'\\n'}{end}";
    return Kube.kubectl("get", "-n", scene.namespace(), "leases", "-o", format)
        .succeeded()
        .lines()
        .collect(Collectors.toSet());
  }
}
