package dev.elected.e2e.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;

/** A benchmark prints figures and asserts nothing about them. It has the sandbox to itself. */
@Tag("bench")
@Isolated
@EndToEnd
abstract class Bench {
  /** Deleting the last one's pods and Services takes both cores, for minutes after a fleet. */
  @BeforeEach
  void awaitQuiet() {
    Wait.forFleet(
        "earlier namespaces to go",
        () -> Kube.API.namespaces().list().getItems(),
        all -> all.stream().noneMatch(HasMetadata::isMarkedForDeletion));
    Wait.until(
        "Kubernetes to finish with their Services",
        () -> {
          long before = FleetBench.writes();
          Wait.lasting(Duration.ofSeconds(1));
          return FleetBench.writes() == before;
        });
  }

  @AfterAll
  static void report() throws IOException {
    Figures.report();
  }

  /** The engine's example, with those fields, under that cluster's name. */
  static String manifest(Cluster cluster, String spec) {
    ObjectNode manifest = cluster.engine().example(spec);
    manifest.withObjectProperty("metadata").put("name", cluster.name());
    return manifest.toString();
  }

  /** By a watch, so that no polling period is in the figure. */
  static void await(Resource<GenericKubernetesResource> resource, Predicate<Status> test) {
    resource.waitUntilCondition(
        now -> now != null && test.test(new Status(Kube.json(now))),
        Settings.PATIENCE.toSeconds(),
        TimeUnit.SECONDS);
  }

  /** Of the first process in the pod's first container. */
  static double residentMiB(Pod pod) {
    return mebibytes(pod, "VmRSS");
  }

  static double mebibytes(Pod pod, String field) {
    String line = in(pod, "grep " + field + " /proc/1/status");
    return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
  }

  /** In seconds, of the first process in the pod. */
  static double[] cpuAndClock(Pod pod) {
    String[] words =
        in(pod, "echo $(cut -d' ' -f14,15 /proc/1/stat) $(cut -d' ' -f1 /proc/uptime)")
            .split(" ", -1);
    return new double[] {
      (Long.parseLong(words[0]) + Long.parseLong(words[1])) / 100.0, Double.parseDouble(words[2])
    };
  }

  static String in(Pod pod, String script) {
    return Kube.kubectl(
            "exec",
            "-q",
            "-n",
            pod.getMetadata().getNamespace(),
            Pods.name(pod),
            "--",
            "sh",
            "-c",
            script)
        .succeeded();
  }

  /** Spins until it is closed. */
  static AutoCloseable busyCore() {
    Thread spinner =
        new Thread(
            () -> {
              while (!Thread.currentThread().isInterrupted()) {
                Thread.onSpinWait();
              }
            });
    spinner.setDaemon(true);
    spinner.start();
    return spinner::interrupt;
  }
}
