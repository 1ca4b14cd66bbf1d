package dev.elected.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What the chart's admission policies keep from narrow roles, and from the operator's own account.
 */
@EndToEnd
class PrivilegeTest {
  private static final String GROUP =
      "kind: ElectedGroup, spec: {selector: {matchLabels: {a: b}}, %s}";
  private static final List<String> RESOURCES =
      List.of(
          "kind: ElectedCluster, spec: {engine: etcd, version: 3.5.33, service: {type: NodePort}, networkPolicy: {clients: []}}",
          "kind: ElectedBackup, spec: {clusterRef: {name: a}, destination: {s3: {bucket: abc, credentialsSecretRef: {name: s}}}}",
          "kind: ElectedCluster, spec: {engine: etcd, version: 3.5.33, migrateFrom: {statefulSetRef: {name: b}, secretRefs: [{name: s}]}}",
          "kind: ElectedUser, spec: {clusterRef: {name: a}}",
          GROUP.formatted(
              "promote: {httpPost: {port: 80, path: /}}, probe: {tcpSocket: {port: 80}}"),
          GROUP.formatted("mode: Agent, promote: {exec: {command: [id]}}"));

  private static Command as(String user, Scene scene, String manifest, String... words) {
    return Kube.kubectlWith(
        Kube.yaml(manifest).toString(),
        Stream.concat(
                Stream.of(words),
                Stream.of("--as", user, "--namespace", scene.namespace(), "--dry-run=server"))
            .toArray(String[]::new));
  }

  @Test
  void aResourceGivesItsAuthorNoNewRightAndEditorsNoticeNothing(Scene scene) {
    String here = "--namespace=" + scene.namespace();
    Kube.kubectl(
            "create",
            "role",
            "narrow",
            here,
            "--verb=create",
            "--resource=electedclusters,electedgroups,electedbackups,electedusers")
        .succeeded();
    Kube.kubectl("create", "rolebinding", "narrow", here, "--role=narrow", "--user=narrow")
        .succeeded();
    Kube.kubectl("create", "rolebinding", "editor", here, "--clusterrole=edit", "--user=editor")
        .succeeded();
    Wait.until(
        "the bindings",
        () ->
            Kube.kubectl("auth", "can-i", "create", "electedgroups", here, "--as=editor").exitCode()
                == 0);

    for (String resource : RESOURCES) {
      String manifest = "{apiVersion: elected.dev/v1, metadata: {name: a}, " + resource + "}";
      assertThat(as("narrow", scene, manifest, "create", "-f", "-").failed())
          .contains("You need the right to");
      as("editor", scene, manifest, "create", "-f", "-").succeeded();
    }
  }

  @Test
  void aMigrationTakesTheRightsToStopTheOldCluster(Scene scene) {
    String here = "--namespace=" + scene.namespace();
    Kube.kubectl(
            "create", "role", "runner", here, "--verb=create", "--resource=electedclusters,pods")
        .succeeded();
    Kube.kubectl("create", "rolebinding", "runner", here, "--role=runner", "--user=runner")
        .succeeded();
    Wait.until(
        "the binding",
        () -> Kube.kubectl("auth", "can-i", "create", "pods", here, "--as=runner").exitCode() == 0);
    String manifest =
        "{apiVersion: elected.dev/v1, kind: ElectedCluster, metadata: {name: a}, spec: {engine: etcd, version: 3.5.33, %s}}";

    as("runner", scene, manifest.formatted(""), "create", "-f", "-").succeeded();
    assertThat(
            as(
                    "runner",
                    scene,
                    manifest.formatted("migrateFrom: {statefulSetRef: {name: b}}"),
                    "create",
                    "-f",
                    "-")
                .failed())
        .contains("You need the right to update statefulsets");
  }

  @Test
  void theOperatorWritesOnlyWhatItMade(Scene scene) {
    String operator = "system:serviceaccount:" + Settings.OPERATOR_NAMESPACE + ":" + Operator.NAME;
    String ours = "labels: {elected.dev/cluster: a, app.kubernetes.io/managed-by: elected}";
    Kube.kubectl("create", "secret", "generic", "theirs", "--namespace", scene.namespace())
        .succeeded();

    assertThat(as(operator, scene, "{}", "delete", "secret", "theirs").failed())
        .contains("objects that it made");
    assertThat(
            as(
                    operator,
                    scene,
                    "{apiVersion: v1, kind: Secret, metadata: {name: theirs, %s}}".formatted(ours),
                    "replace",
                    "-f",
                    "-")
                .failed())
        .contains("objects that it made");
    assertThat(
            as(
                    operator,
                    scene,
                    "{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {name: a, annotations: {kubernetes.io/service-account.name: default}, %s}}"
                        .formatted(ours),
                    "create",
                    "-f",
                    "-")
                .failed())
        .contains("token");
    assertThat(
            as(
                    operator,
                    scene,
                    "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a, %s}}"
                        .formatted(ours),
                    "create",
                    "-f",
                    "-")
                .failed())
        .contains("NAME-agent");
    assertThat(
            as(
                    operator,
                    scene,
                    "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a-agent, %s}, rules: [{apiGroups: [''], resources: [secrets], verbs: [get]}]}"
                        .formatted(ours),
                    "create",
                    "-f",
                    "-")
                .failed())
        .contains("what agents need");
    as(
            operator,
            scene,
            "{apiVersion: v1, kind: Secret, metadata: {name: a, %s}}".formatted(ours),
            "create",
            "-f",
            "-")
        .succeeded();
  }
}
