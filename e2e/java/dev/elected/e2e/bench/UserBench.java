package dev.elected.e2e.bench;

import static dev.elected.e2e.support.Kube.API;
import static io.etcd.jetcd.auth.Permission.Type.READWRITE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.user.User;
import dev.elected.kube.Secrets;
import io.etcd.jetcd.Auth;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.options.OptionsUtil;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How soon a user is ready, and what 500 of them cost a resize and an idle operator. */
class UserBench extends Bench {
  private static final int USERS = 500;

  /** The logins are listed once in this time. */
  private static final Duration IDLE = Duration.ofSeconds(60);

  /** etcd refuses a change while a member is this new. */
  private static final Duration SETTLING = Duration.ofSeconds(6);

  private static final String BY_HAND = "etcd with logins made by hand: 3 to 5";

  @ParameterizedTest(name = "{0}")
  @MethodSource(Engine.GUARDED)
  void measure(Engine engine, Scene scene) {
    Cluster cluster = scene.start(engine, "auth: {}");
    resize(cluster, 5); // The first is slow for other reasons.
    resize(cluster, 3);
    double idleAlone = idleCores();
    round(cluster, engine + " alone", scene);

    long start = System.nanoTime();
    scene.apply(
        IntStream.range(0, USERS)
            .mapToObj(number -> User.manifest("app" + number, cluster, ""))
            .collect(Collectors.joining("\n")));
    IntStream.range(0, USERS)
        .forEach(
            number ->
                await(
                    new User(scene.namespace(), "app" + number).resource(),
                    status -> status.is("Ready")));
    System.out.printf(
        "       measured: %s: %d users ready in %.1f s%n",
        engine, USERS, Figures.secondsSince(start));

    String crowded = engine + " with " + USERS + " users";
    round(cluster, crowded, scene);
    awaitSecrets(cluster, 3);
    long writes = FleetBench.writes();
    double idle = idleCores();

    Figures.limit(engine + " alone: a user is ready", "s", 2);
    Figures.limit(crowded + ": a user is ready", "s", 2);
    Figures.compare(crowded + ": 3 to 5", engine + " alone: 3 to 5", "alone", 1.2);
    Figures.compare(crowded + ": 5 to 3", engine + " alone: 5 to 3", "alone", 1.2);
    Figures.total(engine + " alone: idle operator", idleAlone, "cores", 0.25);
    Figures.total(crowded + ": idle operator", idle, "cores", idleAlone + 0.01);
    Figures.total(crowded + ": idle API writes", (double) (FleetBench.writes() - writes), "", 0);
    if (engine.equals(Engine.ETCD)) {
      cluster.resource().delete();
      growWithLoginsMadeByHand(scene);
      Figures.compare(crowded + ": 3 to 5", BY_HAND, "by hand", 1.2);
    }
  }

  /** A new etcd member replays each change to the logins, whoever made it. */
  private static void growWithLoginsMadeByHand(Scene scene) {
    Cluster cluster = scene.apply(Engine.ETCD, "by-hand", "");
    cluster.awaitReady();
    try (Client etcd =
        Client.builder().endpoints(cluster.connection().get("endpoints").split(",", -1)).build()) {
      Auth auth = etcd.getAuthClient();
      for (int number = 0; number < USERS; number++) {
        ByteSequence name = ByteSequence.from("app" + number, UTF_8);
        ByteSequence prefix = name.concat(ByteSequence.from("/", UTF_8));
        auth.roleAdd(name).join();
        auth.roleGrantPermission(name, name, ByteSequence.EMPTY, READWRITE).join();
        auth.roleGrantPermission(name, prefix, OptionsUtil.prefixEndOf(prefix), READWRITE).join();
        auth.userAdd(name, name).join();
        auth.userGrantRole(name, name).join();
      }
    }
    cluster.edit("auth: {}");
    cluster.awaitReady();
    for (int run = 0; run < Figures.REPEATS; run++) {
      Wait.lasting(SETTLING);
      Figures.time(BY_HAND, () -> resize(cluster, 5));
      Wait.lasting(SETTLING);
      resize(cluster, 3);
    }
  }

  private static void round(Cluster cluster, String name, Scene scene) {
    for (int run = 0; run < Figures.REPEATS; run++) {
      awaitSecrets(cluster, 3);
      String user = "one" + UUID.randomUUID().toString().substring(0, 8);
      Figures.time(
          name + ": a user is ready",
          () -> {
            API.raw(
                "/apis/elected.dev/v1/namespaces/" + scene.namespace() + "/electedusers",
                "POST",
                User.manifest(user, cluster, ""));
            await(new User(scene.namespace(), user).resource(), status -> status.is("Ready"));
          });
      Figures.time(name + ": 3 to 5", () -> resize(cluster, 5));
      awaitSecrets(cluster, 5);
      Wait.lasting(SETTLING);
      Figures.time(name + ": 5 to 3", () -> resize(cluster, 3));
    }
  }

  private static void resize(Cluster cluster, int size) {
    cluster.edit("replicas: " + size);
    await(cluster.resource(), status -> status.is("Ready") && status.replicas() == size);
  }

  private static void awaitSecrets(Cluster cluster, int size) {
    Wait.until(
        "the users' Secrets to list " + size,
        () ->
            API
                .secrets()
                .inNamespace(cluster.namespace())
                .withLabel("elected.dev/user")
                .list()
                .getItems()
                .stream()
                .allMatch(
                    secret ->
                        Secrets.text(secret).get("endpoints").equals(cluster.endpointsFor(size))));
  }

  private static double idleCores() {
    Pod operator = Operator.awaitLeader();
    Wait.lasting(Duration.ofSeconds(15));
    double[] first = cpuAndClock(operator);
    Wait.lasting(IDLE);
    double[] last = cpuAndClock(operator);
    return (last[0] - first[0]) / (last[1] - first[1]);
  }
}
