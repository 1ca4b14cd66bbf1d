package dev.elected.e2e.support;

import static dev.elected.e2e.support.Kube.API;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A test's namespace, at the restricted pod security level, and all that ends with the test. */
public final class Scene implements AutoCloseable {
  private final String namespace = Settings.FIXED_NAMESPACE.orElseGet(Scene::newNamespace);
  private final Deque<AutoCloseable> endings = new ArrayDeque<>();
  private final Map<Cluster, LeaderWatch> watches = new HashMap<>();

  Scene() {
    endings.push(this::clear);
  }

  private static String newNamespace() {
    return API.resource(
            new NamespaceBuilder()
                .withNewMetadata()
                .withGenerateName("e2e-")
                .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                .endMetadata()
                .build())
        .create()
        .getMetadata()
        .getName();
  }

  /** A second namespace, which ends with this one. */
  public Scene another() {
    Assumptions.assumeTrue(Settings.FIXED_NAMESPACE.isEmpty(), "TEST_NAMESPACE is the only one");
    return own(new Scene());
  }

  public String namespace() {
    return namespace;
  }

  /** Closes it when the test ends, latest first. */
  public <T extends AutoCloseable> T own(T thing) {
    endings.push(thing);
    return thing;
  }

  /** Runs {@code kubectl apply} on YAML or JSON, and deletes what it made when the test ends. */
  public void apply(String manifest) {
    Kube.kubectlWith(manifest, "apply", "--namespace", namespace, "-f", "-").succeeded();
    if (Settings.FIXED_NAMESPACE.isPresent()) {
      own(
          () ->
              Kube.kubectlWith(
                      manifest,
                      "delete",
                      "--namespace",
                      namespace,
                      "--ignore-not-found",
                      "--cascade=foreground",
                      "-f",
                      "-")
                  .succeeded());
    }
  }

  /** The same, for one object in YAML's flow style. */
  public void applyYaml(String manifest) {
    apply(Kube.yaml(manifest).toString());
  }

  /** Has the sandbox treat this namespace as those platforms would. */
  public void imitate(String... platforms) {
    Stream.of(platforms)
        .forEach(
            name ->
                Kube.kubectl("label", "namespace", namespace, "sandbox/" + name + "=").succeeded());
  }

  /** Applies the engine's example with these spec fields, in YAML, and watches its terms. */
  public Cluster apply(Engine engine, String spec) {
    return apply(engine, engine.example("").at("/metadata/name").asText(), spec);
  }

  public Cluster apply(Engine engine, String name, String spec) {
    ObjectNode manifest = engine.example(spec);
    manifest.withObjectProperty("metadata").put("name", name);
    return apply(engine, manifest);
  }

  public Cluster apply(Engine engine, ObjectNode manifest) {
    var cluster = new Cluster(engine, namespace, manifest.at("/metadata/name").asText());
    apply(manifest.toString());
    watches.computeIfAbsent(cluster, first -> own(new LeaderWatch(cluster.resource())));
    return cluster;
  }

  /** Like {@link #apply(Engine, String)}, and waits for Ready. */
  public Cluster start(Engine engine, String spec) {
    Cluster cluster = apply(engine, spec);
    cluster.awaitReady();
    return cluster;
  }

  /** Starts a client, and returns once it has had a write acknowledged. */
  public Writer writeTo(Cluster cluster) {
    Writer writer = own(new Writer(cluster));
    writer.awaitProgress();
    return writer;
  }

  public LeaderWatch leadersOf(Cluster cluster) {
    return watches.get(cluster);
  }

  /** What a person needs to see when the test has failed. */
  String describe() {
    return String.join(
        "\n\n",
        "---- namespace " + namespace,
        kubectl(
                "get",
                Kube.kubectl("api-resources", "--api-group=elected.dev", "-o", "name")
                    .output()
                    .replace('\n', ','),
                "-o",
                "yaml")
            .output(),
        kubectl("get", "pods,pvc", "-o", "wide", "-L", "elected.dev/role").output(),
        lastLines(50, kubectl("events").output()),
        kubectl("logs", "--selector", Cluster.LABEL, "--tail=12", "--prefix", "--ignore-errors")
            .output(),
        "---- operator",
        Operator.logTail());
  }

  private static String lastLines(int count, String text) {
    return text.lines()
        .skip(Math.max(0, text.lines().count() - count))
        .collect(Collectors.joining("\n"));
  }

  private Command kubectl(String... arguments) {
    return Kube.kubectl(
        Stream.concat(Stream.of("--namespace", namespace), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private void clear() {
    if (Settings.FIXED_NAMESPACE.isPresent()) {
      kubectl("delete", "pvc,secrets", "--selector", Cluster.LABEL).succeeded();
    } else {
      API.namespaces().withName(namespace).delete();
    }
  }

  @Override
  public void close() {
    List<AutoCloseable> due = List.copyOf(endings);
    endings.clear();
    assertAll(due.stream().map(ending -> ending::close));
  }

  /** Sets the hard limits, in YAML, and returns once Kubernetes enforces them. */
  public Sandbox.Outage quota(String limits) {
    apply(
        Kube.yaml(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: quota}, spec: {hard: {%s}}}"
                    .formatted(limits))
            .toString());
    var quota = API.resourceQuotas().inNamespace(namespace).withName("quota");
    Wait.until("the quota to count", () -> !quota.require().getStatus().getUsed().isEmpty());
    return new Sandbox.Outage(quota::delete);
  }
}
