package dev.elected.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.engine.LoginProvider;
import dev.elected.kube.template.MeshOptOut;
import dev.elected.kube.template.RestrictedPods;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.Map;

/**
 * The pod in which {@code kubectl elected client} runs. The kubelet hands it the Secret, so no
 * password is on a command line; and the client takes no memory from a member.
 */
final class ClientPods {
  /** In case the plugin is killed before it deletes the pod. */
  private static final Duration LONGEST = Duration.ofHours(8);

  private ClientPods() {}

  /** It has the members' image, and may run where they may. */
  static Pod of(
      Resource cluster,
      JsonNode memberSpec,
      String namespace,
      String secret,
      LoginProvider.ClientProgram program) {
    PodSpec member = CanonicalJson.MAPPER.convertValue(memberSpec, PodSpec.class);
    var client =
        new ContainerBuilder()
            .withName("client")
            .withImage(member.getContainers().get(0).getImage())
            .withCommand(program.idle())
            .withSecurityContext(RestrictedPods.container())
            .withNewResources()
            .withRequests(Map.of("cpu", new Quantity("100m"), "memory", new Quantity("128Mi")))
            .withLimits(Map.of("memory", new Quantity("512Mi")))
            .endResources()
            .addNewVolumeMount()
            .withName("binding")
            .withMountPath(LoginProvider.BINDING)
            .endVolumeMount()
            .addNewVolumeMount()
            .withName("tmp")
            .withMountPath("/tmp")
            .endVolumeMount();
    program
        .variables()
        .forEach(
            (name, key) ->
                client
                    .addNewEnv()
                    .withName(name)
                    .withNewValueFrom()
                    .withNewSecretKeyRef(key, secret, false)
                    .endValueFrom()
                    .endEnv());

    boolean platformUser = member.getSecurityContext().getRunAsUser() == null;
    return new PodBuilder()
        .withNewMetadataLike(MeshOptOut.metadata().build())
        .withGenerateName(cluster.name() + "-client-")
        // The cluster's NetworkPolicy lets these in.
        .addToLabels(
            namespace.equals(cluster.namespace())
                ? Map.of(ClusterLabels.HELPER_OF, cluster.name())
                : Map.of())
        .endMetadata()
        .withNewSpecLike(
            (platformUser ? RestrictedPods.specWithoutUser() : RestrictedPods.spec()).build())
        .withContainers(client.build())
        .withImagePullSecrets(member.getImagePullSecrets())
        .withNodeSelector(member.getNodeSelector())
        .withTolerations(member.getTolerations())
        .withRestartPolicy("Never")
        .withActiveDeadlineSeconds(LONGEST.toSeconds())
        .withTerminationGracePeriodSeconds(0L)
        .addNewVolume()
        .withName("binding")
        .withNewSecret()
        .withSecretName(secret)
        .endSecret()
        .endVolume()
        .addNewVolume()
        .withName("tmp")
        .withNewEmptyDir()
        .endEmptyDir()
        .endVolume()
        .endSpec()
        .build();
  }
}
