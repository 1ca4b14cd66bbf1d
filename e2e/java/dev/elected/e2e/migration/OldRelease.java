package dev.elected.e2e.migration;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.ops.Plugin;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cluster that is to be taken over, from {@code e2e/resources/migration}. It is named old. */
public record OldRelease(Scene scene, Engine engine, int size, int port) {
  static final String NAME = "old";
  static final String NEW = "old-elected";
  private static final Path SOURCES = Path.of("e2e/resources/migration");

  /** What ZooKeeper's chart needs first, and etcd's does not mind. */
  public static String ready(Engine engine) {
    return engine.equals(Engine.ETCD)
        ? "extraEnvVars: []"
        : "extraEnvVars: [{name: ZOO_RECONFIG_ENABLED, value: 'yes'}]";
  }

  /** The stand-in for Bitnami's chart, with those values in YAML. */
  public static OldRelease chart(Scene scene, Engine engine, int size, String values) {
    var old = new OldRelease(scene, engine, size, engine.port());
    old.helm(
            "install",
            "{replicaCount: %d, clusterDomain: %s, %s}".formatted(size, Settings.DOMAIN, values))
        .succeeded();
    scene.own(() -> Kube.helm("uninstall", NAME, "-n", scene.namespace(), "--ignore-not-found"));
    return old.awaitServing();
  }

  static OldRelease handWritten(Scene scene, Engine engine) throws IOException {
    scene.apply(Files.readString(SOURCES.resolve("plain-" + engine + ".yaml")));
    return new OldRelease(scene, engine, 3, engine.equals(Engine.ETCD) ? 4001 : engine.port())
        .awaitServing();
  }

  Command helm(String verb, String values, String... flags) {
    List<String> words =
        new ArrayList<>(
            List.of(
                verb,
                NAME,
                SOURCES.resolve(engine.name()).toString(),
                "-n",
                scene.namespace(),
                "--set-json",
                Kube.yaml(values).toString()));
    words.addAll(List.of(flags));
    return Kube.helm(words.toArray(String[]::new));
  }

  /** With the values that the plugin asks for. */
  void prepare() {
    Plugin.Run run = migrate();
    run.succeeded();
    helm("upgrade", run.err().replaceFirst("(?s).*before you apply:\n", ""), "--reuse-values")
        .succeeded();
    awaitServing();
  }

  OldRelease awaitServing() {
    cluster()
        .kubectl(
            "rollout",
            "status",
            "statefulset/" + NAME,
            "--timeout",
            Settings.PATIENCE.toSeconds() + "s")
        .succeeded();
    if (engine.equals(Engine.ETCD)) {
      // The chart turns authentication on once its members serve. They can serve while DNS still
      // denies the leader's name, and until then a follower renews no lease.
      Wait.until(
          "the old etcd to serve",
          () ->
              pods().stream().allMatch(this::reachesEveryMember)
                  && etcdctl("endpoint", "health").exitCode() == 0
                  && (rootPassword().isEmpty()
                      || etcdctl("auth", "status").output().contains("true")));
    } else {
      // Its pods are Ready before they have elected a leader.
      Wait.until(
          "the old ZooKeeper to serve",
          () ->
              pods().stream()
                  .allMatch(pod -> srvr(Pods.host(pod) + ":" + port).contains("Mode: ")));
    }
    return this;
  }

  private boolean reachesEveryMember(Pod pod) {
    return etcdctlIn(Pods.name(pod), "endpoint", "status", "--cluster").exitCode() == 0;
  }

  /** In the first old pod, as root. */
  Command etcdctl(String... words) {
    return etcdctlIn(NAME + "-0", words);
  }

  private Command etcdctlIn(String pod, String... words) {
    List<String> all = new ArrayList<>(List.of("exec", pod, "-q", "--", "etcdctl"));
    boolean tls = Kube.json(set().require()).toString().contains("ETCD_CERT_FILE");
    all.add("--endpoints=" + (tls ? "https://" + podAddresses().get(0) : "127.0.0.1:" + port));
    all.addAll(
        tls
            ? List.of("--cacert=/certs/ca.crt", "--cert=/certs/tls.crt", "--key=/certs/tls.key")
            : List.of());
    rootPassword().ifPresent(password -> all.add("--user=root:" + password));
    all.addAll(List.of(words));
    return cluster().kubectl(all.toArray(String[]::new));
  }

  Optional<String> rootPassword() {
    return Optional.of("old-secret")
        .filter(unused -> engine.equals(Engine.ETCD) && port == engine.port());
  }

  Plugin.Run migrate(String... flags) {
    return new Plugin(scene.namespace())
        .run(
            Stream.concat(Stream.of("migrate", "statefulset/" + NAME), Stream.of(flags))
                .toArray(String[]::new));
  }

  /** Applies what the plugin prints. */
  public Cluster apply() {
    return apply(manifest -> {});
  }

  Cluster apply(Consumer<ObjectNode> editSpec) {
    ObjectNode manifest = (ObjectNode) migrate().json();
    editSpec.accept(manifest.withObjectProperty("spec"));
    return scene.apply(engine, manifest);
  }

  Cluster cluster() {
    return new Cluster(engine, scene.namespace(), NEW);
  }

  public Status awaitPhase(String phase) {
    return cluster()
        .await("to be " + phase, status -> status.at("/migration/phase").asText().equals(phase));
  }

  public void beginCutOver() {
    cluster().edit("migrateFrom: {cutOver: true}");
  }

  /** Waits for each old member in turn, since each is as much work as another change. */
  public Status awaitComplete() {
    for (int gone = 1; gone <= size; gone++) {
      int least = gone;
      cluster()
          .await(
              "to remove " + gone + " old members",
              status ->
                  Collections.frequency(
                          status.at("/migration/oldMembers").findValuesAsText("role"), "Removed")
                      >= least);
    }
    awaitPhase("Complete");
    return cluster().awaitReady();
  }

  Resource<StatefulSet> set() {
    return API.apps().statefulSets().inNamespace(scene.namespace()).withName(NAME);
  }

  List<Pod> pods() {
    return API.pods().inNamespace(scene.namespace()).list().getItems().stream()
        .filter(pod -> Pods.name(pod).matches(NAME + "-\\d+"))
        .toList();
  }

  List<String> claims() {
    return API.persistentVolumeClaims().inNamespace(scene.namespace()).list().getItems().stream()
        .filter(
            claim ->
                !claim.isMarkedForDeletion()
                    && claim.getMetadata().getName().matches(".*-" + NAME + "-\\d+"))
        .map(Kube::uid)
        .toList();
  }

  /** All that a migration might change: its objects, its processes and its list of members. */
  String fingerprint() {
    return cluster()
            .kubectl(
                "get",
                "statefulsets,services,networkpolicies,secrets,configmaps,pvc,pdb",
                "-o",
                "jsonpath={range .items[*]}{.kind}/{.metadata.name} {.metadata.labels} {.metadata.annotations} {.spec}{\"\\n\"}{end}")
            .succeeded()
        + pods().stream().map(Pods::life).toList()
        + (engine.equals(Engine.ETCD)
            ? etcdctl("member", "list").succeeded()
            : zkCli(NAME + "-0", "127.0.0.1:2181", "", "config")
                .lines()
                .filter(line -> line.matches("server.*|version.*"))
                .toList());
  }

  String zkCli(String pod, String server, String jvmFlags, String... words) {
    return cluster()
        .kubectl(
            Stream.concat(
                    Stream.of(
                        "exec",
                        pod,
                        "-q",
                        "--",
                        "env",
                        "CLIENT_JVMFLAGS=" + jvmFlags,
                        "zkCli.sh",
                        "-server",
                        server),
                    Stream.of(words))
                .toArray(String[]::new))
        .output();
  }

  List<String> podAddresses() {
    return IntStream.range(0, size)
        .mapToObj(
            ordinal ->
                "%s-%d.%s-headless.%s.svc.%s:%d"
                    .formatted(NAME, ordinal, NAME, scene.namespace(), Settings.DOMAIN, port))
        .toList();
  }

  String serviceAddress() {
    return "%s.%s.svc.%s:%d".formatted(NAME, scene.namespace(), Settings.DOMAIN, port);
  }

  private static String srvr(String address) {
    return Command.run(
            "timeout",
            "2",
            "bash",
            "-c",
            "exec 3<>/dev/tcp/" + address.replace(':', '/') + " && printf srvr >&3 && cat <&3")
        .output();
  }

  /** Checks that a new connection to each old name reaches a server in a quorum. */
  void verifyNames() {
    for (String address :
        Stream.concat(podAddresses().stream(), Stream.of(serviceAddress())).toList()) {
      Wait.untilAsserted(
          address + " to serve",
          () -> {
            if (engine.equals(Engine.ETCD)) {
              assertThat(Command.run("curl", "-sm", "2", "http://" + address + "/health").output())
                  .contains("\"true\"");
            } else {
              assertThat(srvr(address)).containsPattern("Mode: (leader|follower)");
            }
          });
    }
  }
}
