package dev.elected.e2e;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Service;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Kubernetes makes of a spec, which is the same for every engine. */
@EndToEnd
class TemplateTest {
  @Test
  void refusesAPodThatKubernetesWouldTurnDownAndAppliesOneThatItTakes(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "");
    Map<String, String> lives = cluster.lives();

    cluster.edit("podTemplate: {spec: {hostPID: true}}");
    assertThat(cluster.awaitReason("Stalled", "InvalidSpec")).contains("PodSecurity", "hostPID");
    cluster.edit("podTemplate: {spec: {hostPID: null, nodeSelektor: {a: b}}}");
    cluster.await(
        "to name the typo",
        status -> status.condition("Stalled").message().contains("nodeSelektor"));
    cluster.edit("podTemplate: null, service: {type: NodePort, labels: {team: a}}");
    cluster.awaitReady();
    Service client =
        API.services().inNamespace(scene.namespace()).withName(cluster.name()).require();
    assertThat(client.getSpec().getType()).isEqualTo("NodePort");
    assertThat(client.getMetadata().getLabels())
        .containsEntry("team", "a")
        .doesNotContainKey("release");
    assertThat(cluster.lives()).isEqualTo(lives);

    cluster.edit(
        "podTemplate: {spec: {containers: [{name: helper, image: 'localhost/missing:1', securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}");
    assertThat(cluster.awaitReason("Stalled", "MemberCannotStart")).contains("localhost/missing:1");

    cluster.edit("service: null, podTemplate: {spec: null, metadata: {annotations: {team: b}}}");
    cluster.awaitReady();
    assertThat(API.resource(client).require().getMetadata().getLabels()).doesNotContainKey("team");
    assertThat(cluster.pods())
        .allSatisfy(
            pod -> assertThat(pod.getMetadata().getAnnotations()).containsEntry("team", "b"));
  }

  @Test
  @Tag("soak")
  void bringsBackAMemberWhoseNewPodExceedsAQuota(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "");
    Sandbox.Outage quota = scene.quota("requests.memory: 1Gi");

    cluster.edit("resources: {requests: {memory: 900Mi}}");

    assertThat(cluster.awaitReason("Stalled", "InvalidSpec")).contains("exceeded quota");
    cluster.await("to be whole again", status -> status.at("/readyReplicas").asInt() == 3);

    quota.close();
    cluster.awaitReady();
  }

  @Test
  @Tag("soak")
  void startsOverWithAMistypedClassAndNoticesTheLossOfALogDiskAlone(Scene scene) {
    Cluster cluster = scene.apply(Engine.ETCD, "storage: {storageClassName: standrad}");
    Wait.until("the StatefulSet's pods", () -> cluster.pods().size() == 3);

    cluster.edit("storage: {storageClassName: standard, log: {size: 1Gi}}");
    cluster.awaitReady();
    Writer writer = scene.writeTo(cluster);
    Map<String, String> claims = cluster.claims();
    assertThat(claims).hasSize(6);

    cluster.logClaim(2).delete();
    Wait.until(
        "both disks of member 2 to go",
        () -> !cluster.claims().containsValue(claims.get("data-" + cluster.podName(2))));
    cluster.awaitRecovery();
    writer.verify();
  }

  @Test
  void keepsItsClaimsOnRequestEvenWhileTheSpecIsRefusedOrPaused(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 1");
    for (String obstacle : List.of("version: 9.9.9", "paused: true")) {
      cluster.edit("version: 3.5.33, storage: {whenDeleted: Delete}");
      cluster.awaitReady();
      assertThat(cluster.claim(1).require().getMetadata().getOwnerReferences()).hasSize(1);

      cluster.edit(obstacle + ", storage: {whenDeleted: Retain}");
      Wait.until(
          "the claim to be released",
          () -> cluster.claim(1).require().getMetadata().getOwnerReferences().isEmpty());
    }
  }

  @Test
  void goesOnWatchingWhileAnAdmissionWebhookIsDown(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 1");
    var webhook =
        API.resource(
            """
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: NS}
        webhooks:
        - name: down.elected.dev
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: {service: {namespace: NS, name: missing}}
          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NS}}
          rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
        """
                .replace("NS", scene.namespace()));
    webhook.create();
    scene.own(webhook::delete);
    Wait.until(
        "the webhook to be called",
        () ->
            cluster
                .kubectl(
                    "run",
                    "trial",
                    "--image=none",
                    "--dry-run=server",
                    "--overrides",
                    Kube.yaml(
                            "{spec: {securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}, containers: [{name: a, image: none, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}")
                        .toString())
                .output()
                .contains("down.elected.dev"));

    cluster.edit("config: {max-txn-ops: 300}");
    assertThat(cluster.awaitReason("Progressing", "Retrying")).contains("down.elected.dev");
    Pods.freeze(cluster.pod(1)).during(() -> cluster.awaitReason("Available", "NoQuorum"));
  }

  @Test
  void startsDespiteABadScheduleAndRefusesAnIgnoredVariable(Scene scene) {
    String backup =
        "backup: {schedule: '%s', destination: {persistentVolumeClaim: {claimName: b}}}";
    Cluster cluster =
        scene.apply(
            Engine.ETCD,
            "replicas: 1, config: {quota-backend-bytes: 8Gi}, " + backup.formatted("0 25 * * *"));
    cluster.await("to serve", status -> status.at("/readyReplicas").asInt() == 1);
    assertThat(cluster.awaitReason("Stalled", "InvalidSpec")).contains("25 is no hour");
    cluster.edit(backup.formatted("0 */24 1 1 *"));
    cluster.awaitReady();
    assertThat(
            Command.run(
                    "curl", "-sS", "--noproxy", "*", Pods.address(cluster.pod(1)) + ":2381/metrics")
                .succeeded())
        .contains("etcd_server_quota_backend_bytes 8.589934592e+09");
    Map<String, String> lives = cluster.lives();

    cluster
        .kubectl("create", "configmap", "env", "--from-literal=ETCD_SNAPSHOT_COUNT=5")
        .succeeded();
    cluster.edit(
        "podTemplate: {spec: {containers: [{name: etcd, envFrom: [{configMapRef: {name: env}}]}]}}");

    assertThat(cluster.awaitReason("Stalled", "InvalidSpec"))
        .contains("ETCD_SNAPSHOT_COUNT", "spec.config.snapshot-count");
    assertThat(cluster.lives()).isEqualTo(lives);
  }

  @Test
  void neverOverwritesWhatALaterLedgerMade(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 1");
    var budget =
        API.policy()
            .v1()
            .podDisruptionBudget()
            .inNamespace(scene.namespace())
            .withName(cluster.name());
    String later =
        budget.require().getMetadata().getAnnotations().get("elected.dev/sequence") + "00";

    Kube.merge(
        budget,
        "{metadata: {annotations: {elected.dev/sequence: '"
            + later
            + "'}}, spec: {minAvailable: 7}}");

    assertThat(cluster.awaitReason("Progressing", "Retrying")).contains("later ledger");
    assertThat(budget.require().getSpec().getMinAvailable().getIntVal()).isEqualTo(7);
  }
}
