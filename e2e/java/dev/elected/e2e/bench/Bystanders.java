package dev.elected.e2e.bench;

import static dev.elected.e2e.support.Kube.API;

import dev.elected.e2e.group.Group;
import dev.elected.e2e.group.Workloads;
import dev.elected.e2e.simulated.SimulatedNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Membership;
import dev.elected.support.Threads;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A tenant with a real group and two real clusters, which change their leaders again and again
 * while something else goes on. Each change is timed by a watch.
 */
final class Bystanders {
  static final String GROUP = "a group's failover";
  static final String STATUS = "a cluster's new leader in status";
  static final String SERVICE = "a cluster's new leader in its Service";
  static final String BARE_WRITES = "a bare client's writes";
  static final String BARE_SERVICE = "a bare client's label in its Service";

  private final Group group;
  private final Cluster inStatus;
  private final Cluster inService;
  private final BareFailover bare;
  private final long firstTerm;
  private final AtomicInteger failovers = new AtomicInteger();

  Bystanders(Scene scene, SimulatedNode node) {
    Workloads.web(scene, "Deployment", "web", 3);
    group = Group.apply(scene, "web", "web", Workloads.PROBED);
    inStatus = scene.start(Engine.ETCD, "replicas: 3");
    inService = scene.apply(Engine.ETCD, "second", "replicas: 3");
    inService.awaitReady();
    bare = new BareFailover(scene, node);
    firstTerm = group.awaitMembers(3).term();
  }

  /** Adds samples named {@code WHAT, WHEN} for as long as the work takes. */
  void measure(String when, Runnable work) {
    var done = new AtomicBoolean();
    Map<String, DoubleSupplier> samplers =
        Map.of(
            GROUP, this::failOver,
            STATUS,
                () ->
                    handOver(
                        inStatus,
                        pod ->
                            inStatus(
                                inStatus.resource(), status -> status.leaderPod().equals(pod))),
            SERVICE,
                () ->
                    handOver(
                        inService, pod -> inService(inService.namespace(), "second-leader", pod)),
            BARE_WRITES, bare::secondsToWrite,
            BARE_SERVICE, bare::secondsToService);
    List<CompletableFuture<Void>> running =
        samplers.entrySet().stream()
            .map(
                one ->
                    CompletableFuture.runAsync(
                        () -> sample(one.getKey() + ", " + when, one.getValue(), done),
                        Threads.CALLS))
            .toList();
    try {
      work.run();
    } finally {
      done.set(true);
      running.forEach(CompletableFuture::join);
    }
  }

  /** At uneven times, so as not to keep step with a poll. */
  private static void sample(String name, DoubleSupplier seconds, AtomicBoolean done) {
    do {
      Wait.lasting(Duration.ofMillis(ThreadLocalRandom.current().nextLong(700, 1500)));
      Figures.add(name, seconds.getAsDouble());
    } while (!done.get());
  }

  long needlessTerms() {
    return group.awaitMembers(3).term() - firstTerm - failovers.get();
  }

  /** From the request to delete the leader's pod. */
  private double failOver() {
    Status before = group.awaitMembers(3);
    var elected =
        inStatus(group.resource(), now -> now.term() > before.term() && now.is("LeaderElected"));
    failovers.incrementAndGet();
    long began = System.nanoTime();
    API.pods().inNamespace(group.namespace()).withName(before.leaderPod()).delete();
    return secondsUntil(elected, began);
  }

  /** From the moment that etcd has moved its leadership, unknown to the operator. */
  private static double handOver(Cluster cluster, Function<String, CompletableFuture<Long>> shown) {
    int leader = cluster.awaitReady().leaderId();
    int successor = leader % 3 + 1;
    try (MemberClient member = Elections.connect(cluster, leader)) {
      Membership members = member.observe().membership().orElseThrow();
      CompletableFuture<Long> published = shown.apply(cluster.podName(successor));
      member.handOver(new MemberId(successor), members);
      return secondsUntil(published, System.nanoTime());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static CompletableFuture<Long> inStatus(
      Resource<GenericKubernetesResource> resource, Predicate<Status> test) {
    return started(
        resource.informOnCondition(
            found -> !found.isEmpty() && test.test(new Status(Kube.json(found.get(0))))));
  }

  static CompletableFuture<Long> inService(String namespace, String service, String pod) {
    Predicate<List<EndpointSlice>> onlyThatPod =
        slices ->
            slices.stream()
                .flatMap(slice -> Stream.ofNullable(slice.getEndpoints()).flatMap(List::stream))
                .map(endpoint -> endpoint.getTargetRef().getName())
                .toList()
                .equals(List.of(pod));
    return started(
        API.discovery()
            .v1()
            .endpointSlices()
            .inNamespace(namespace)
            .withLabel("kubernetes.io/service-name", service)
            .informOnCondition(onlyThatPod));
  }

  /** Gives the watch time to connect, which would otherwise be in the figure. */
  private static CompletableFuture<Long> started(CompletableFuture<?> watch) {
    CompletableFuture<Long> seenAt = watch.thenApply(unused -> System.nanoTime());
    Wait.lasting(Duration.ofMillis(300));
    return seenAt;
  }

  static double secondsUntil(CompletableFuture<Long> seenAt, long began) {
    return Math.max(
            0, seenAt.orTimeout(Settings.PATIENCE.toSeconds(), TimeUnit.SECONDS).join() - began)
        / 1e9;
  }
}
