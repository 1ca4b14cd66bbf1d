package dev.elected.e2e.bench;

import static dev.elected.e2e.support.Kube.API;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.admin.ZooKeeperAdmin;

/**
 * A cluster of bare pods, moved with the engine's own tools by a script that never hesitates. It
 * has the Services, probes and memory that the operator gives its members, and checks nothing.
 */
final class HandMove {
  private static final int SPARE = 4;

  /**
   * A virtual machine may hand freed memory back to its host within seconds, and is then slow to
   * use it again. The operator's joiners start after that, so these must too.
   */
  private static final Duration REST = Duration.ofSeconds(3);

  private final Engine engine;
  private final String namespace;
  private final SortedSet<Integer> members = new TreeSet<>(List.of(1, 2, 3));

  HandMove(Engine engine, String namespace) {
    this.engine = engine;
    this.namespace = namespace;
    var names = new Baseline(engine, namespace, name(), true);
    IntStream.rangeClosed(1, SPARE)
        .forEach(
            id -> API.resource(names.service(name() + "-" + id)).inNamespace(namespace).create());
    members.forEach(id -> start(id, "standard", "new"));
    members.forEach(this::awaitReady);
  }

  Pod pod(int id) {
    return podResource(id).require();
  }

  /** The leader goes last. Returns the seconds that it took, less the rests. */
  double move(String storageClass) {
    List<Integer> order = members.stream().sorted(Comparator.comparing(this::leads)).toList();
    double seconds = Figures.secondsOf(() -> add(SPARE, storageClass));
    for (int id : order) {
      seconds += Figures.secondsOf(() -> remove(id));
      Wait.lasting(REST);
      seconds += Figures.secondsOf(() -> add(id, storageClass));
    }
    return seconds + Figures.secondsOf(() -> remove(SPARE));
  }

  void delete() {
    members.forEach(this::discard);
  }

  private void add(int id, String storageClass) {
    int through = members.first();
    members.add(id);
    if (engine.equals(Engine.ETCD)) {
      String url = "http://" + host(id) + ":2380";
      Wait.until(
          "etcd to take a learner",
          () ->
              etcdctl(
                              through,
                              "member",
                              "add",
                              name() + "-" + id,
                              "--learner",
                              "--peer-urls=" + url)
                          .exitCode()
                      == 0
                  || listed(through, id).isPresent());
      start(id, storageClass, "existing");
      String engineId = listed(through, id).orElseThrow();
      Wait.until(
          "the learner to catch up",
          () ->
              etcdctl(through, "member", "promote", engineId)
                  .output()
                  .matches("(?s).*(promoted|only promote a learner member\\s*$).*"));
    } else {
      start(id, storageClass, "existing");
      awaitReady(id);
      reconfigure(through, line(id), null);
    }
    awaitReady(id);
  }

  private void remove(int id) {
    members.remove(id);
    int through = members.first();
    if (engine.equals(Engine.ETCD)) {
      if (leads(id)) {
        etcdctl(id, "move-leader", listed(through, through).orElseThrow()).succeeded();
      }
      String engineId = listed(through, id).orElseThrow();
      Wait.until(
          "etcd to drop a member",
          () ->
              etcdctl(through, "member", "remove", engineId)
                  .output()
                  .matches("(?s).*(removed|not found).*"));
    } else {
      reconfigure(through, null, "" + id);
    }
    discard(id);
  }

  private void discard(int id) {
    var claim =
        API.persistentVolumeClaims().inNamespace(namespace).withName("data-" + name() + "-" + id);
    claim.delete();
    podResource(id).delete();
    Wait.until("the claim to go", () -> claim.get() == null && podResource(id).get() == null);
  }

  private void start(int id, String storageClass, String state) {
    boolean etcd = engine.equals(Engine.ETCD);
    String list =
        members.stream()
            .map(one -> etcd ? name() + "-" + one + "=http://" + host(one) + ":2380" : line(one))
            .collect(Collectors.joining(etcd ? "," : " "));
    String manifest =
        new Baseline(engine, namespace, name(), true)
            .manifest(1, state, 0, list)
            .replace("-Xmx768m", "-XX:+UseG1GC -Xmx" + MoveBench.HEAP)
            .replace(
                "memory: 256Mi}", etcd ? "memory: 256Mi}" : "memory: 256Mi}, limits: {memory: 3Gi}")
            .replace("initLimit=20", "initLimit=600 reconfigEnabled=true skipACL=yes");
    StatefulSet set =
        (StatefulSet) API.load(new ByteArrayInputStream(manifest.getBytes(UTF_8))).items().get(1);
    String pod = name() + "-" + id;
    PersistentVolumeClaim claim = set.getSpec().getVolumeClaimTemplates().get(0);
    claim.getMetadata().setName("data-" + pod);
    claim.getSpec().setStorageClassName(storageClass);
    API.resource(claim).inNamespace(namespace).create();
    API.resource(
            new PodBuilder()
                .withNewMetadata()
                .withName(pod)
                .addToLabels("app", name())
                .addToLabels("statefulset.kubernetes.io/pod-name", pod)
                .endMetadata()
                .withNewSpecLike(set.getSpec().getTemplate().getSpec())
                .withTerminationGracePeriodSeconds(1L)
                .addNewVolume()
                .withName("data")
                .withNewPersistentVolumeClaim("data-" + pod, false)
                .endVolume()
                .endSpec()
                .build())
        .inNamespace(namespace)
        .create();
  }

  /** The call that zkCli.sh makes, without the start of its JVM. */
  private void reconfigure(int through, String joining, String leaving) {
    Wait.until(
        "ZooKeeper to reconfigure",
        () -> {
          try (var admin =
              new ZooKeeperAdmin(Pods.host(pod(through)) + ":2181", 10_000, event -> {})) {
            admin.reconfigure(joining, leaving, null, -1, null);
            return true;
          } catch (KeeperException notYet) {
            return false;
          }
        });
  }

  private boolean leads(int id) {
    return engine.equals(Engine.ETCD)
        ? etcdctl(id, "endpoint", "status").output().contains(", true, ")
        : Bench.in(pod(id), "echo srvr | nc -w 2 127.0.0.1 2181").contains("Mode: leader");
  }

  private Optional<String> listed(int through, int id) {
    return etcdctl(through, "member", "list")
        .output()
        .lines()
        .filter(line -> line.contains(host(id) + ":2380"))
        .map(line -> line.substring(0, line.indexOf(',')))
        .findFirst();
  }

  private Command etcdctl(int through, String... arguments) {
    return Command.run(
        Stream.concat(
                Stream.of("etcdctl", "--endpoints=" + Pods.host(pod(through)) + ":2379"),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  private void awaitReady(int id) {
    podResource(id).waitUntilReady(10, TimeUnit.MINUTES);
  }

  private Resource<Pod> podResource(int id) {
    return API.pods().inNamespace(namespace).withName(name() + "-" + id);
  }

  private String line(int id) {
    return "server.%d=%s:2888:3888:participant;2181".formatted(id, host(id));
  }

  private String host(int id) {
    return name() + "-" + id + "." + namespace + ".svc";
  }

  private String name() {
    return engine + "-by-hand";
  }
}
