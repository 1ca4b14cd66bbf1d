package dev.elected.e2e.support;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.election.LeaderRecord;
import dev.elected.election.lease.LeaseStore;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The release under test. Tests that disturb it are {@code @Isolated}. */
public final class Operator {
  private static final String NAMESPACE = Settings.OPERATOR_NAMESPACE;
  private static final String INSTANCE = "app.kubernetes.io/instance";

  /** Of its Deployment, service account and Lease. */
  public static final String NAME =
      Settings.RELEASE.contains("elected") ? Settings.RELEASE : Settings.RELEASE + "-elected";

  private Operator() {}

  public static List<Pod> pods() {
    return API.pods()
        .inNamespace(NAMESPACE)
        .withLabel(INSTANCE, Settings.RELEASE)
        .list()
        .getItems();
  }

  /** The holder of its Lease, or empty text. */
  public static String holder() {
    return Optional.ofNullable(API.leases().inNamespace(NAMESPACE).withName(NAME).get())
        .map(lease -> lease.getSpec().getHolderIdentity())
        .orElse("");
  }

  /** When the replica that leads took over. */
  public static Instant leadsSince() {
    var annotations =
        API.leases().inNamespace(NAMESPACE).withName(NAME).require().getMetadata().getAnnotations();
    return Instant.ofEpochMilli(
        LeaderRecord.decode(annotations.get(LeaseStore.ANNOTATION)).holder().sinceMillis());
  }

  /** Of its own election. */
  public static long term() {
    return API.leases()
        .inNamespace(NAMESPACE)
        .withName(NAME)
        .require()
        .getSpec()
        .getLeaseTransitions();
  }

  /** Waits for two Ready replicas, and returns the one that leads. */
  public static Pod awaitLeader() {
    return Wait.forValue(
        "two operator replicas, one leading",
        () -> {
          List<Pod> pods = pods();
          return leaderAmong(pods)
              .filter(leader -> pods.size() == 2 && pods.stream().allMatch(Pods::isReady));
        });
  }

  /**
   * Like {@link #awaitLeader}, but checks the process itself, since pod status lags after a fault.
   */
  public static Pod awaitRunningLeader() {
    return Wait.forValue(
        "the leading operator replica to run",
        () ->
            Optional.of(awaitLeader()).filter(pod -> Sandbox.signal(pod, "CONT").exitCode() == 0));
  }

  private static Optional<Pod> leaderAmong(List<Pod> pods) {
    String holder = holder();
    return pods.stream().filter(pod -> holder.contains(Pods.name(pod))).findAny();
  }

  /** Returns how long the other replica took. */
  public static Duration awaitTakeoverFrom(Pod old) {
    return Wait.until(
        "another operator replica to lead",
        () -> {
          String holder = holder();
          return !holder.isEmpty() && !holder.contains(Pods.name(old));
        });
  }

  /** Stops every replica. */
  public static Sandbox.Outage stop() {
    scale(0);
    Wait.until("the operator to stop", () -> pods().isEmpty());
    return new Sandbox.Outage(
        () -> {
          scale(2);
          awaitLeader();
          assertThat(pods())
              .flatMap(pod -> pod.getStatus().getContainerStatuses())
              .as("replicas that start with the Lease free")
              .allMatch(container -> container.getRestartCount() == 0);
        });
  }

  /** Takes those verbs on a resource out of its ClusterRoles. */
  public static Sandbox.Outage revoke(String resource, String... verbs) {
    List<ClusterRole> roles =
        API.rbac().clusterRoles().withLabel(INSTANCE, Settings.RELEASE).list().getItems();
    for (ClusterRole role : roles) {
      List<PolicyRule> kept = new ArrayList<>();
      for (PolicyRule rule : role.getRules()) {
        for (String one : rule.getResources()) {
          var own = rule.edit().withResources(one);
          kept.add((one.equals(resource) ? own.removeFromVerbs(verbs) : own).build());
        }
      }
      setRules(role, kept);
    }
    return new Sandbox.Outage(() -> roles.forEach(role -> setRules(role, role.getRules())));
  }

  private static void setRules(ClusterRole role, List<PolicyRule> rules) {
    API.rbac()
        .clusterRoles()
        .withName(role.getMetadata().getName())
        .patch(
            new PatchContext.Builder()
                .withPatchType(PatchType.JSON_MERGE)
                .withFieldManager("helm")
                .build(),
            Kube.json(Map.of("rules", rules)).toString());
  }

  private static void scale(int replicas) {
    Kube.merge(
        API.apps().deployments().inNamespace(NAMESPACE).withName(NAME),
        "spec: {replicas: " + replicas + "}");
  }

  static String logTail() {
    return Kube.kubectl(
            "logs",
            "--namespace",
            NAMESPACE,
            "--selector",
            INSTANCE + "=" + Settings.RELEASE,
            "--tail=60",
            "--prefix")
        .output();
  }
}
