package dev.elected.e2e.bench;

import static dev.elected.e2e.support.Kube.API;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.group.Workloads;
import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A cluster with no operator.
 *
 * @param ownServices peers are reached through a Service each, as Elected's are; else by pod DNS
 * @param metrics ZooKeeper serves them to Prometheus, as Elected's does
 */
record Baseline(
    Engine engine, String namespace, String name, boolean ownServices, boolean metrics) {
  Baseline(Engine engine, String namespace, String name, boolean ownServices) {
    this(engine, namespace, name, ownServices, true);
  }

  void create(int size) {
    apply(size, "new", 0);
    awaitRolledOut(size);
  }

  /**
   * Edits the list and restarts in turn; etcd's members are first added or removed with etcdctl.
   */
  void resize(int from, int to) {
    if (engine.equals(Engine.ETCD)) {
      for (int size = from + 1; size <= to; size++) {
        String joiner = name + "-" + size;
        String url = "http://" + host(size) + ":2380";
        // A call that times out may still take effect.
        Wait.untilAsserted(
            "etcd to take a member",
            () -> {
              Command add = etcdctl("member", "add", joiner, "--peer-urls=" + url);
              assertThat(etcdctl("member", "list").output()).as(add.output()).contains(url);
            });
        apply(size, "existing", size - 1);
        awaitReady(size);
      }
      for (int id = from; id > to; id--) {
        String leaving = " " + name + "-" + id + ",";
        Wait.until(
            "etcd to drop a member",
            () -> {
              Command list = etcdctl("member", "list");
              list.output()
                  .lines()
                  .filter(line -> line.contains(leaving))
                  .forEach(
                      line -> etcdctl("member", "remove", line.substring(0, line.indexOf(','))));
              return list.exitCode() == 0 && !list.output().contains(leaving);
            });
      }
    }
    apply(to, "existing", 0);
    awaitRolledOut(to);
  }

  void restart(int size) {
    Kube.merge(
        statefulSet(),
        "spec: {template: {metadata: {annotations: {restarted: '%s'}}}}"
            .formatted(UUID.randomUUID()));
    awaitRolledOut(size);
  }

  /**
   * Through any founder, as after a restart one of them may go on calling the cluster unhealthy.
   */
  private Command etcdctl(String... arguments) {
    String founder = name + "-" + ThreadLocalRandom.current().nextInt(1, 4);
    String address = Pods.address(API.pods().inNamespace(namespace).withName(founder).require());
    return Command.run(
        Stream.concat(
                Stream.of("etcdctl", "--endpoints=" + address + ":2379"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private void apply(int size, String state, int partition) {
    String list =
        IntStream.rangeClosed(1, size)
            .mapToObj(
                id ->
                    switch (engine.name()) {
                      case "etcd" -> name + "-" + id + "=http://" + host(id) + ":2380";
                      case "kudu" -> host(id) + ":7051";
                      default -> "server." + id + "=" + host(id) + ":2888:3888";
                    })
            .collect(Collectors.joining(engine.equals(Engine.ZOOKEEPER) ? " " : ","));
    String manifest = manifest(size, state, partition, list);
    if (ownServices) {
      IntStream.rangeClosed(1, size)
          .forEach(
              id ->
                  API.resource(service(name + "-" + id)).inNamespace(namespace).serverSideApply());
    }
    API.load(new ByteArrayInputStream(manifest.getBytes(UTF_8)))
        .inNamespace(namespace)
        .forceConflicts()
        .serverSideApply();
  }

  String manifest(int size, String state, int partition, String list) {
    return (Workloads.read("e2e/resources/bench/common.yaml")
            + Workloads.read("e2e/resources/bench/" + engine + ".yaml"))
        .replace(
            "PROVIDER",
            metrics ? "prometheus.PrometheusMetricsProvider" : "impl.DefaultMetricsProvider")
        .replace("NAME", name)
        .replace("REPLICAS", "" + size)
        .replace("PARTITION", "" + partition)
        .replace("STATE", state)
        .replace("SUFFIX", suffix())
        .replace("LIST", list);
  }

  Service service(String pod) {
    var spec =
        new ServiceBuilder()
            .withNewMetadata()
            .withName(pod)
            .endMetadata()
            .withNewSpec()
            .withPublishNotReadyAddresses(true)
            .addToSelector("statefulset.kubernetes.io/pod-name", pod);
    Stream.of(2380, 2888, 3888)
        .forEach(port -> spec.addNewPort().withName("p" + port).withPort(port).endPort());
    return spec.endSpec().build();
  }

  private String host(int id) {
    return name + "-" + id + "." + suffix();
  }

  private String suffix() {
    return (ownServices ? "" : name + ".") + namespace + ".svc";
  }

  private void awaitReady(int size) {
    await(
        set ->
            Objects.equals(set.getStatus().getReadyReplicas(), size)
                && set.getStatus().getReplicas() == size);
  }

  private void awaitRolledOut(int size) {
    await(
        set ->
            Objects.equals(set.getStatus().getUpdatedReplicas(), size)
                && Objects.equals(set.getStatus().getReadyReplicas(), size)
                && set.getStatus().getReplicas() == size);
  }

  private void await(Predicate<StatefulSet> done) {
    statefulSet()
        .waitUntilCondition(
            set ->
                set.getMetadata().getGeneration().equals(set.getStatus().getObservedGeneration())
                    && done.test(set),
            10,
            TimeUnit.MINUTES);
  }

  private Resource<StatefulSet> statefulSet() {
    return API.apps().statefulSets().inNamespace(namespace).withName(name);
  }

  List<Pod> pods() {
    return API.pods().inNamespace(namespace).withLabel("app", name).list().getItems();
  }

  void delete() {
    statefulSet().withPropagationPolicy(DeletionPropagation.BACKGROUND).delete();
    Wait.until(name + " to go", () -> pods().isEmpty());
  }
}
