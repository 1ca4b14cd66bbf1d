package dev.elected.e2e.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Until the cut-over, the old cluster is left as it was. */
@EndToEnd
class SourceCheckTest {
  private static void assertRefused(
      OldRelease old, Consumer<ObjectNode> editSpec, String... words) {
    Cluster cluster = old.apply(editSpec);
    assertThat(cluster.awaitReason("Stalled", "SourceRefused")).contains(words);
    assertThat(cluster.status().at("/migration/phase").asText()).isEqualTo("Checking");
    assertThat(cluster.pods()).isEmpty();
    cluster.delete();
  }

  private static void assertLeftAsItWas(OldRelease old, String before) {
    Cluster cluster = old.apply();
    old.awaitPhase("Following");
    cluster
        .kubectl("delete", "ec", cluster.name(), "--cascade=foreground", "--wait=false")
        .succeeded();
    Wait.until(cluster + " to go", () -> cluster.resource().get() == null);
    Wait.untilAsserted("nothing to be left", () -> assertThat(old.fingerprint()).isEqualTo(before));
  }

  @Test
  void refusesAnEtcdThatWouldNotFitAndTakesItsLearnerBack(Scene scene) {
    OldRelease old = OldRelease.chart(scene, Engine.ETCD, 1, "");
    scene.applyYaml(
        "{apiVersion: v1, kind: Secret, metadata: {name: wrong}, stringData: {password: wrong}}");
    String before = old.fingerprint();
    assertRefused(old, spec -> spec.remove("auth"), "old-0 requires logins", "spec.auth");
    assertRefused(
        old,
        spec ->
            spec.withObject("/migrateFrom").putObject("credentialsSecretRef").put("name", "wrong"),
        "root's password");
    assertRefused(old, spec -> spec.put("version", "3.6.5"), "runs etcd 3.5.33");
    assertRefused(old, spec -> spec.remove("config"), "signed tokens");
    assertRefused(
        old,
        spec -> spec.withObject("/migrateFrom/statefulSetRef").put("name", "odl"),
        "odl",
        "does not exist");
    assertRefused(
        old,
        spec -> spec.withArray("/migrateFrom/serviceRefs").addObject().put("name", "odl"),
        "Service odl");
    assertLeftAsItWas(old, before);
  }

  @Test
  void refusesAZooKeeperThatWouldNotFit(Scene scene) {
    OldRelease old =
        OldRelease.chart(
            scene,
            Engine.ZOOKEEPER,
            1,
            "jvmFlags: -Dzookeeper.extendedTypesEnabled=true, auth: {client: {enabled: true, serverUsers: app, serverPasswords: secret}}");
    assertRefused(old, spec -> {}, "runs standalone");
    old.prepare();
    String before = old.fingerprint();
    assertRefused(old, spec -> spec.put("firstMemberID", 1), "IDs [1]", "spec.firstMemberID");
    assertRefused(old, spec -> spec.withObject("/config").remove("extendedTypesEnabled"), "TTL");
    assertRefused(old, spec -> spec.remove("jvmOptions"), "SASL");
    assertRefused(old, spec -> spec.putObject("auth"), "spec.auth");
    assertRefused(old, spec -> spec.putObject("tls"), "spec.tls");
    assertLeftAsItWas(old, before);
  }

  @Test
  void refusesKuduAndAClusterThatHasDataOfItsOwn(Scene scene) {
    String from = "migrateFrom: {statefulSetRef: {name: old}}";
    assertThat(
            Kube.kubectlWith(
                    Engine.KUDU.example(from).toString(),
                    "apply",
                    "-n",
                    scene.namespace(),
                    "-f",
                    "-")
                .failed())
        .contains("spec.migrateFrom", "not for Kudu");
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 1");
    cluster.edit(from);
    assertThat(cluster.awaitReason("Stalled", "InvalidSpec")).contains("only for a new cluster");
    cluster.edit("migrateFrom: null");
    cluster.awaitReady();
  }
}
