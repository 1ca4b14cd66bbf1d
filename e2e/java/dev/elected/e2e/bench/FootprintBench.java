package dev.elected.e2e.bench;

import static java.util.Objects.requireNonNull;

import dev.elected.e2e.group.Group;
import dev.elected.e2e.group.Workloads;
import dev.elected.e2e.simulated.SimulatedClusters;
import dev.elected.e2e.simulated.SimulatedGroups;
import dev.elected.e2e.simulated.SimulatedNode;
import dev.elected.e2e.simulated.SimulatedWeb;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The operator's memory under the chart's limit, as a simulated fleet grows in even steps. */
class FootprintBench extends Bench {
  private static final int STEPS = 4;
  private static final int GROUPS = (int) Settings.number("FLEET_GROUPS", 2000) / STEPS;
  private static final int CLUSTERS = GROUPS / 10;
  private static final int OTHER_PODS = GROUPS * 5;
  private static final int LIMIT_MIB = 512;

  @Test
  void measure(Scene scene) throws IOException {
    Operator.stop().close(); // A fresh process, with no garbage from other work.
    SimulatedNode node = scene.own(new SimulatedNode());
    scene.own(new SimulatedWeb());
    Scene ofClusters = scene.another();
    SimulatedClusters clusters = ofClusters.own(new SimulatedClusters(ofClusters));
    long term = Operator.term();
    SimulatedGroups lastGroups = null;
    for (int step = 1; step <= STEPS; step++) {
      Scene tenant = scene.another();
      var plain = new SimulatedGroups(tenant, node, "plain", GROUPS - CLUSTERS);
      var probed = new SimulatedGroups(tenant, node, "probed", CLUSTERS);
      SimulatedGroups.forEach(
          OTHER_PODS,
          index ->
              node.run(tenant.namespace(), "other" + index, Map.of("app", "other" + index / 10)));
      lastGroups = probed;
      plain.create("");
      probed.create(Workloads.PROBED);
      clusters.growTo(step * CLUSTERS);
      List.of(plain, probed)
          .forEach(groups -> groups.awaitAll("leaders", status -> status.is("Ready")));
      Wait.lasting(Duration.ofSeconds(30));
      Figures.total(
          "%,d groups, %d clusters, %,d other pods: resident"
              .formatted(step * GROUPS, step * CLUSTERS, step * OTHER_PODS),
          residentMiB(Operator.awaitLeader()),
          "MiB",
          LIMIT_MIB);
    }
    Pod leading = Operator.awaitLeader();
    long writes = FleetBench.writes();
    double[] first = cpuAndClock(leading);
    Wait.lasting(Duration.ofMinutes(1));
    double[] last = cpuAndClock(leading);
    Figures.note("the largest fleet: CPU", (last[0] - first[0]) / (last[1] - first[1]), "cores");
    Figures.total("the largest fleet: API writes", (double) (FleetBench.writes() - writes), "", 0);
    Figures.total(
        "the largest fleet: highest resident", mebibytes(leading, "VmHWM"), "MiB", LIMIT_MIB);
    Figures.total(
        "the largest fleet: operator's terms that ended", (double) (Operator.term() - term), "", 0);

    Group leaderless = requireNonNull(lastGroups).group(CLUSTERS - 1);
    Figures.note(
        "the largest fleet: a leaderless group, from a takeover",
        Takeover.secondsToLeader(leaderless, () -> {}),
        "s");
    Wait.lasting(Duration.ofMinutes(1));
    Figures.total(
        "the largest fleet: highest resident after a takeover",
        mebibytes(Operator.awaitLeader(), "VmHWM"),
        "MiB",
        LIMIT_MIB);
  }
}
