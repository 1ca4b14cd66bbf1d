package dev.elected.backup.pods;

import static java.util.Objects.requireNonNull;

import dev.elected.api.LocalRef;
import dev.elected.api.backup.BackupDestination;
import dev.elected.api.cluster.Auth;
import dev.elected.backup.job.Task;
import dev.elected.engine.data.EngineData;
import dev.elected.engine.data.Mounts;
import dev.elected.kube.template.RestrictedPods;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The pod of a Job: restricted, with no token, and with scratch space that its containers share.
 */
final class HelperPod {

  private static final Mounts AT = Mounts.IN_A_POD;

  private final String operatorImage;
  private final List<Volume> volumes = new ArrayList<>();
  private final List<VolumeMount> mounts = new ArrayList<>();
  private final List<Container> containers = new ArrayList<>();

  HelperPod(String operatorImage) {
    this.operatorImage = operatorImage;
    add(new VolumeBuilder().withName("scratch").withNewEmptyDir().endEmptyDir().build());
    mount("scratch", AT.scratch(), false);
  }

  HelperPod add(Volume volume) {
    volumes.add(volume);
    return this;
  }

  /** For the operator's containers. The engine's tools get only the scratch space. */
  HelperPod mount(String volume, Path path, boolean readOnly) {
    mounts.add(
        new VolumeMountBuilder()
            .withName(volume)
            .withMountPath(path.toString())
            .withReadOnly(readOnly)
            .build());
    return this;
  }

  /** The volumes {@code data} and {@code log}, which someone else adds. */
  HelperPod mountDisks(boolean logDisk, boolean readOnly) {
    mount("data", AT.disks(logDisk).data(), readOnly);
    return logDisk ? mount("log", AT.disks(logDisk).log(), readOnly) : this;
  }

  HelperPod mountSecret(String volume, String secret, Path path, KeyToPath... only) {
    return add(new VolumeBuilder()
            .withName(volume)
            .withNewSecret()
            .withSecretName(secret)
            .withItems(only)
            .endSecret()
            .build())
        .mount(volume, path, true);
  }

  HelperPod mountPassword(Auth.SecretKey password) {
    return mountSecret(
        "auth", password.name(), AT.auth(), new KeyToPath(password.key(), null, "password"));
  }

  /**
   * Only a volume that is read-only keeps the kubelet from changing the group and mode of its
   * files.
   */
  HelperPod mountStore(BackupDestination location, boolean readOnly) {
    if (location.s3() != null) {
      LocalRef secret = location.s3().credentialsSecretRef();
      return secret == null ? this : mountSecret("store", secret.name(), AT.store());
    }
    String claim = requireNonNull(location.persistentVolumeClaim()).claimName();
    return add(new VolumeBuilder()
            .withName("store")
            .withNewPersistentVolumeClaim(claim, readOnly)
            .build())
        .mount("store", AT.store(), readOnly);
  }

  /** The program streams, so its memory does not depend on the data. */
  HelperPod run(Task task) {
    containers.add(
        container(task.kind().name().toLowerCase(Locale.ROOT).replace('_', '-'), operatorImage)
            .withArgs("job")
            .withEnv(new EnvVar(Task.VARIABLE, literal(Json.write(task)), null))
            .withVolumeMounts(mounts)
            .editResources()
            .addToLimits("memory", new Quantity("384Mi"))
            .endResources()
            .build());
    return this;
  }

  HelperPod runTool(String image, EngineData.Tool tool) {
    containers.add(
        container(tool.name(), image)
            .withCommand(tool.command().stream().map(HelperPod::literal).toList())
            .withVolumeMounts(mounts.get(0))
            .build());
    return this;
  }

  /** Kubernetes would put a variable's value in the place of $(NAME). */
  private static String literal(String text) {
    return text.replace("$", "$$");
  }

  private static ContainerBuilder container(String name, String image) {
    return new ContainerBuilder()
        .withName(name)
        .withImage(image)
        .withWorkingDir(AT.scratch().toString())
        .withTerminationMessagePolicy("FallbackToLogsOnError")
        .withNewResources()
        .withRequests(Map.of("cpu", new Quantity("100m"), "memory", new Quantity("128Mi")))
        .endResources()
        .withSecurityContext(RestrictedPods.container());
  }

  /** The containers run one after the other. */
  PodSpec build() {
    return RestrictedPods.spec()
        .withInitContainers(containers.subList(0, containers.size() - 1))
        .withContainers(containers.get(containers.size() - 1))
        .withVolumes(volumes)
        .withRestartPolicy("Never")
        .withTerminationGracePeriodSeconds(5L)
        .build();
  }
}
