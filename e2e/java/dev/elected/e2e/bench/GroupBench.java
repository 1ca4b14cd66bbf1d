package dev.elected.e2e.bench;

import static dev.elected.e2e.support.Kube.API;

import dev.elected.e2e.group.Group;
import dev.elected.e2e.group.Workloads;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Groups beside Kubernetes' own elector, all under the same power loss. */
class GroupBench extends Bench {
  private static final String AGENT = "agent: failover after power loss";
  private static final String SAME_LEASE = "agent: the same, client-go on a 7 s lease";
  private static final String FAILSAFE = "agent: the same, 2 s Failsafe lease";
  private static final String OPERATOR = "group in Operator mode: the same";
  private static final String HAND_OVER = "agent: hand-over on a clean stop";
  private static final String DOWNWARD =
      "group: switchover asked, to the new term in the pod's downward API";
  private static final String STALL = "agent: Failsafe terms lost in a 4.1 s stall";

  @Test
  void measure(Scene scene, @TempDir Path directory) throws IOException {
    String victim = Pods.node(Operator.awaitLeader()).equals("node2") ? "node3" : "node2";
    Workloads.web(scene, "Deployment", "web", 3);
    Map<String, Group> groups =
        Map.of(
            OPERATOR, Group.apply(scene, "web", "web", Workloads.PROBED),
            AGENT, agents(scene, "strict", "", victim),
            FAILSAFE,
                agents(scene, "safe", ", renewal: Failsafe, leaseDurationSeconds: 2", victim));
    Map<String, Schedulers> rivals =
        Map.of(
            "client-go", scene.own(new Schedulers(directory, scene.namespace(), "defaults", "")),
            "client-go 7 s",
                scene.own(
                    new Schedulers(
                        directory,
                        scene.namespace(),
                        "short",
                        "leaseDuration: 7s, renewDeadline: 5s, retryPeriod: 1s")));
    for (int run = 0; run < Figures.REPEATS; run++) {
      groups.values().forEach(group -> leadFrom(group, victim));
      long term = groups.get(FAILSAFE).status().term();
      Sandbox.pauseApiServer().during(() -> Wait.lasting(Duration.ofMillis(4100)));
      Wait.lasting(Duration.ofSeconds(3));
      Figures.add(STALL, (double) (groups.get(FAILSAFE).status().term() - term));
    }
    // Before the power losses, after which a node is busy for a while with starting all its pods.
    for (int run = 0; run < Figures.REPEATS; run++) {
      handOver(groups.get(AGENT));
      downward(groups.get(OPERATOR));
    }
    for (int run = 0; run < Figures.REPEATS; run++) {
      groups.values().forEach(group -> leadFrom(group, victim));
      powerLoss(groups, rivals, victim);
    }

    Figures.compare(AGENT, "client-go", "client-go", 0.5);
    Figures.compare(OPERATOR, "client-go", "client-go", 0.5);
    Figures.compare(SAME_LEASE, "client-go 7 s", "client-go", 1);
    Figures.compare(FAILSAFE, "client-go", "client-go", 1 / 6.0);
    Figures.limitWorst(STALL, "", 0);
    Figures.limit(HAND_OVER, "s", Schedulers.RETRY_SECONDS / 5);
    Figures.limit("agent: resident", "MiB", 70);
    Figures.limit("agent: start to campaigning", "s", 1.5);
    Figures.limit("agent: files with its runtime", "MiB", 70);
    Figures.note(DOWNWARD, "s");
  }

  private static void powerLoss(
      Map<String, Group> groups, Map<String, Schedulers> rivals, String victim) throws IOException {
    Map<String, CompletableFuture<Long>> taken = new HashMap<>();
    groups.forEach((name, group) -> taken.put(name, takenOver(lease(group))));
    rivals.forEach((name, rival) -> taken.put(name, takenOver(rival.lease())));
    taken.put(SAME_LEASE, taken.get(AGENT));
    long start = System.nanoTime();
    rivals.values().forEach(Schedulers::killLeader);
    Sandbox.powerOff(victim)
        .during(
            () -> taken.forEach((name, when) -> Figures.add(name, (when.join() - start) / 1e9)));
    for (Schedulers rival : rivals.values()) {
      rival.start();
    }
  }

  /** From the request to delete the leader's pod, until the store names the next. */
  private static void handOver(Group group) {
    Wait.until(
        "two agents",
        () -> group.pods().size() == 2 && group.pods().stream().allMatch(Pods::isReady));
    Pod leader = group.pod(group.awaitMembers(2).leaderPod());
    Figures.add("agent: resident", residentMiB(leader));
    Figures.add(
        "agent: files with its runtime",
        Double.parseDouble(in(leader, "du -sm /elected | cut -f1")));
    CompletableFuture<Long> taken = takenOver(lease(group));
    long start = System.nanoTime();
    API.resource(leader).delete();
    Figures.add(HAND_OVER, (taken.join() - start) / 1e9);

    Pods.awaitGone(leader);
    Wait.until(
        "a new agent",
        () -> group.pods().size() == 2 && group.pods().stream().allMatch(Pods::isReady));
    Pod fresh = group.pod(group.others(group.awaitMembers(2).leaderPod()).get(0));
    String[] clocks =
        in(
                fresh,
                "echo $(date +%s.%N) $(cut -d' ' -f1 /proc/uptime) $(cut -d' ' -f22 /proc/1/stat)")
            .split(" ", -1);
    double started =
        Double.parseDouble(clocks[0])
            - Double.parseDouble(clocks[1])
            + Double.parseDouble(clocks[2]) / 100;
    String line =
        group
            .log(Pods.name(fresh))
            .lines()
            .filter(one -> one.contains("Campaigning"))
            .findFirst()
            .orElseThrow();
    Figures.add(
        "agent: start to campaigning",
        Instant.parse(line.substring(0, line.indexOf('+')) + "Z").toEpochMilli() / 1000.0
            - started);
  }

  private static void downward(Group group) {
    Status before = group.awaitMembers(3);
    String next = group.others(before.leaderPod()).get(0);
    String script =
        "until grep -q 'term.*\"%d\"' /own/annotations; do sleep 0.05; done"
            .formatted(before.term() + 1);
    CompletableFuture<Long> told =
        CompletableFuture.supplyAsync(() -> group.in(next, script).succeeded())
            .thenApply(unused -> System.nanoTime());
    long start = System.nanoTime();
    group.moveTo(next);
    Figures.add(
        DOWNWARD,
        (told.orTimeout(Settings.PATIENCE.toSeconds(), TimeUnit.SECONDS).join() - start) / 1e9);
  }

  private static CompletableFuture<Long> takenOver(Resource<Lease> lease) {
    String holder = lease.require().getSpec().getHolderIdentity();
    return lease
        .informOnCondition(
            found ->
                Optional.ofNullable(found.get(0).getSpec().getHolderIdentity())
                    .filter(next -> !next.isEmpty() && !next.equals(holder))
                    .isPresent())
        .thenApply(found -> System.nanoTime())
        .orTimeout(Settings.PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  private static Resource<Lease> lease(Group group) {
    return API.leases().inNamespace(group.namespace()).withName(group.name() + "-election");
  }

  /** A switchover, unlike a pin, also moves to a pod that has failed twice of late. */
  private static void leadFrom(Group group, String node) {
    Wait.until(
        group.name() + " to be led from " + node,
        () -> {
          Optional<String> pod =
              group.pods().stream()
                  .filter(one -> node.equals(Pods.node(one)) && Pods.isReady(one))
                  .map(Pods::name)
                  .findFirst();
          if (pod.isPresent() && !group.status().leaderPod().equals(pod.get())) {
            group.ask("switchover", ",pod=" + pod.get());
          }
          return pod.filter(group.status().leaderPod()::equals).isPresent()
              && group.pods().stream().allMatch(Pods::isReady);
        });
  }

  private static Group agents(Scene scene, String name, String spec, String victim) {
    Group group = Group.apply(scene, name, name, "mode: Agent" + spec);
    Workloads.agents(scene, name, 2, List.of("node1", victim), "run", "--", "sleep", "infinity");
    return group;
  }
}
