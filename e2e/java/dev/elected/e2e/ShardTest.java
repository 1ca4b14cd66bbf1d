package dev.elected.e2e;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.group.Group;
import dev.elected.e2e.group.Workloads;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.user.Client;
import dev.elected.e2e.user.User;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Two releases that split one namespace by label, and know no other namespace. */
@Isolated
@EndToEnd
class ShardTest {
  @Test
  void eachOperatorLeavesTheOthersResourcesAlone(Scene scene) {
    scene.own(Operator.stop());
    Workloads.web(scene, "Deployment", "web", 1);
    Map<String, List<Resource<GenericKubernetesResource>>> shards =
        Map.of("a", resources(scene, "a"), "b", resources(scene, "b"));

    var elsewhere = resources(scene.another(), "a");

    install(scene, "a");
    install(scene, "b");
    shards.values().forEach(shard -> shard.forEach(resource -> awaitGeneration(resource, 1)));
    Kube.kubectl("scale", "-n", scene.namespace(), "deployment/elected-a", "--replicas=0")
        .succeeded();
    Wait.until(
        "the first operator to stop",
        () ->
            API.pods()
                .inNamespace(scene.namespace())
                .withLabel("app.kubernetes.io/instance", "elected-a")
                .list()
                .getItems()
                .isEmpty());
    for (var shard : shards.values()) {
      Kube.merge(shard.get(0), "spec: {minReadySeconds: 1}");
      Kube.merge(shard.get(1), "spec: {leaseDurationSeconds: 9}");
    }
    shards.get("b").forEach(resource -> awaitGeneration(resource, 2));
    Wait.throughout(
        Duration.ofSeconds(5),
        "no answer",
        () -> {
          assertAnswered(shards.get("a"), 1);
          assertAnswered(elsewhere, -1);
        });
  }

  private static List<Resource<GenericKubernetesResource>> resources(Scene scene, String shard) {
    for (JsonNode manifest :
        List.of(
            Engine.ETCD.example("replicas: 1"),
            Kube.yaml(new Group(scene.namespace(), "group", "web").manifest("")))) {
      String name =
          (manifest.get("kind").asText().equals("ElectedGroup") ? "group-" : "cluster-") + shard;
      ((ObjectNode) manifest)
          .withObjectProperty("metadata")
          .put("name", name)
          .putObject("labels")
          .put("shard", shard);
      scene.apply(manifest.toString());
    }
    return List.of(
        Kube.custom("ElectedCluster", scene.namespace(), "cluster-" + shard),
        Kube.custom("ElectedGroup", scene.namespace(), "group-" + shard));
  }

  @Test
  @Tag("soak")
  void oneThatIsHeldToSomeNamespacesStillFollowsTheirLabels(Scene scene) {
    scene.own(Operator.stop());
    Scene tenant = scene.another();
    install(scene, "a", tenant.namespace());
    Cluster cluster =
        scene.apply(Engine.ETCD, "replicas: 1, auth: {userNamespaces: {matchLabels: {tenant: a}}}");
    cluster.kubectl("label", "ec", cluster.name(), "shard=a").succeeded();
    User user = User.apply(tenant, "app", cluster, "");
    user.awaitStalled("NamespaceNotAllowed");

    Kube.kubectl("label", "namespace", tenant.namespace(), "tenant=a").succeeded();
    Client client = Client.of(Engine.ETCD, user.awaitReady());
    client.put(user.path(), "its own");
    Kube.kubectl("label", "namespace", tenant.namespace(), "tenant-").succeeded();
    Client.awaitDenied("the tenant", () -> client.get(user.path()));

    assertThat(
            User.apply(scene, "lost", new Cluster(Engine.ETCD, "default", "etcd"), "")
                .awaitStalled("ClusterNotFound"))
        .contains("watchNamespaces");
  }

  /** Each of these groups takes a quarter of a MiB in the operator's cache. */
  @Test
  void oneThatIsFullSaysSoAndServesWhatItHas(Scene scene) {
    scene.own(Operator.stop());
    Workloads.web(scene, "Deployment", "web", 2);
    resources(scene, "a");
    install(scene, "a");
    var served = new Group(scene.namespace(), "group-a", "web");
    Status before = served.awaitMembers(2);
    List<Group> ballast = new ArrayList<>();
    Wait.until(
        "a group to be refused",
        () -> {
          Stream.generate(() -> large(scene, "large" + ballast.size()))
              .limit(3)
              .forEach(ballast::add);
          return ballast.stream()
              .skip(Math.max(0, ballast.size() - 9))
              .anyMatch(ShardTest::isRefused);
        });
    Group refused = large(scene, "refused");
    Cluster cluster = scene.apply(Engine.ETCD, "replicas: 1");
    cluster.kubectl("label", "ec", cluster.name(), "shard=a").succeeded();
    assertThat(refused.awaitReason("Stalled", "OperatorFull")).contains("resources.limits.memory");
    cluster.awaitReason("Stalled", "OperatorFull");
    assertThat(cluster.pods()).isEmpty();

    Pods.delete(List.of(served.pod(before.leaderPod())));
    served.awaitLeaderAfter(before);

    ballast.forEach(group -> group.resource().delete());
    cluster.awaitReady();
    refused.await("its first pass", status -> status.at("/observedGeneration").asInt() == 1);
    assertThat(
            API.pods()
                .inNamespace(scene.namespace())
                .withLabel("app.kubernetes.io/instance", "elected-a")
                .list()
                .getItems())
        .extracting(Pods::restarts)
        .containsExactly(0);
    ballast.forEach(group -> Wait.until("it to go", () -> group.resource().get() == null));
  }

  private static Group large(Scene scene, String name) {
    var group = new Group(scene.namespace(), name, "none");
    var manifest = (ObjectNode) Kube.yaml(group.manifest(""));
    manifest.withObject("/metadata/labels").put("shard", "a");
    manifest
        .withObject("/metadata/annotations")
        .put("ballast", UUID.randomUUID().toString().repeat(7000));
    API.resource(manifest.toString()).inNamespace(scene.namespace()).create();
    return group;
  }

  private static boolean isRefused(Group group) {
    return group.status().condition("Stalled").reason().equals("OperatorFull");
  }

  private static void install(Scene scene, String shard, String... otherNamespaces) {
    String watched =
        Stream.concat(Stream.of(scene.namespace()), Stream.of(otherNamespaces))
            .collect(Collectors.joining(","));
    String[] image = Workloads.IMAGE.split(":(?=[^:]*$)", 2);
    Kube.helm(
            "install",
            "elected-" + shard,
            "helm/elected",
            "-n",
            scene.namespace(),
            "--set-string",
            "watchSelector=shard=" + shard,
            "--set",
            "replicas=1,resources.limits.memory=256Mi,crds.install=false,image.repository=%s,image.tag=%s,watchNamespaces={%s}"
                .formatted(image[0], image[1], watched))
        .succeeded();
    scene.own(
        () -> Kube.helm("uninstall", "elected-" + shard, "-n", scene.namespace()).succeeded());
  }

  private static void awaitGeneration(
      Resource<GenericKubernetesResource> resource, int generation) {
    Wait.until(
        "an answer",
        () -> {
          var status = new Status(Kube.json(resource.require()));
          return status.is("Ready") && status.at("/observedGeneration").asInt() == generation;
        });
  }

  private static void assertAnswered(
      List<Resource<GenericKubernetesResource>> resources, int generation) {
    assertThat(resources)
        .extracting(
            resource -> Kube.json(resource.require()).at("/status/observedGeneration").asInt())
        .containsOnly(generation);
  }
}
