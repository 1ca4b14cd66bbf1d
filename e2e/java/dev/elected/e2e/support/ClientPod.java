package dev.elected.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import java.util.Arrays;

/** A pod from which to try connections, as NetworkPolicies see an application. */
public record ClientPod(Scene scene, String app) {
  private static final String ETCD_PORTS = "2379 2380 2381";

  public ClientPod {
    scene.applyYaml(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %<s}}, spec: {
          terminationGracePeriodSeconds: 0,
          securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}},
          containers: [{name: app, image: 'busybox:1.37', command: [sleep, '3600'],
            resources: {requests: {cpu: 20m}},
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}"""
            .formatted(app));
  }

  /** Waits until just those of an etcd member's ports take this pod's connections. */
  public void awaitOpenPorts(Pod member, int... expected) {
    String tryEach =
        "for port in %s; do nc -w 1 %s $port </dev/null >/dev/null 2>&1 && echo $port & done; wait"
            .formatted(ETCD_PORTS, Pods.address(member));
    Wait.untilAsserted(
        app + " in " + scene.namespace() + " to reach " + Arrays.toString(expected),
        () ->
            assertThat(
                    Kube.kubectl(
                            "exec",
                            "-n",
                            scene.namespace(),
                            app,
                            "-c",
                            "app",
                            "--",
                            "sh",
                            "-c",
                            tryEach)
                        .succeeded()
                        .lines()
                        .mapToInt(Integer::parseInt)
                        .toArray())
                .containsExactlyInAnyOrder(expected));
  }
}
