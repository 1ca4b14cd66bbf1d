package dev.elected.cluster.resources;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Refusal;
import dev.elected.cluster.model.Certificates;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Encryption;
import dev.elected.engine.Engine;
import dev.elected.engine.ServerConfig;
import dev.elected.kube.RestrictedPods;
import dev.elected.quorum.MemberId;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.LifecycleBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The pod of a member: the engine's container, made safe and spread out, under the user's patch.
 */
public final class PodTemplates {

  private static final int LARGEST_PATCH = 32 * 1024;

  /**
   * For every node to stop routing to a pod. A connection to one that is gone gets no answer at
   * all.
   */
  private static final long DRAIN_SECONDS = 2;

  private PodTemplates() {}

  public static PodTemplateSpec of(
      ClusterNames names,
      ClusterAddresses addresses,
      Engine engine,
      String name,
      Revision revision) {
    PodTemplateSpec template = patched(names, addresses, engine, name, revision);
    drainBeforeStopping(template.getSpec());
    return template;
  }

  /**
   * A user's own hook takes its place. Kubernetes refuses a sleep that outlasts the grace period.
   */
  private static void drainBeforeStopping(PodSpec pod) {
    Container server = pod.getContainers().get(0);
    var lifecycle = new LifecycleBuilder(server.getLifecycle());
    if (!lifecycle.hasPreStop()
        && requireNonNullElse(pod.getTerminationGracePeriodSeconds(), Long.MAX_VALUE)
            > DRAIN_SECONDS) {
      server.setLifecycle(
          lifecycle.withNewPreStop().withNewSleep(DRAIN_SECONDS).endPreStop().build());
    }
  }

  private static PodTemplateSpec patched(
      ClusterNames names,
      ClusterAddresses addresses,
      Engine engine,
      String name,
      Revision revision) {
    PodTemplateSpec generated = generated(names, engine, name, server(addresses, engine, revision));
    if (revision.encryption().takesTls()) {
      mountCertificates(names, generated.getSpec());
    }
    JsonNode patch = revision.podTemplate();
    if (patch == null) {
      return generated;
    }
    if (patch.toString().length() > LARGEST_PATCH) {
      throw Refusal.invalid("spec.podTemplate is larger than " + LARGEST_PATCH + " characters.");
    }
    ObjectNode merged = CanonicalJson.MAPPER.valueToTree(generated);
    JsonNode before = merged.deepCopy();
    StrategicMerge.into(merged, patch);
    OwnedFields.refuseChanges(before, merged);
    try {
      return CanonicalJson.MAPPER.treeToValue(merged, PodTemplateSpec.class);
    } catch (JsonProcessingException e) {
      throw Refusal.invalid("spec.podTemplate is no pod template: " + e.getMessage());
    }
  }

  private static Container server(ClusterAddresses addresses, Engine engine, Revision revision) {
    var server =
        new ContainerBuilder(engine.container(revision.serverConfig(addresses)))
            .withName(engine.name())
            .withImage(revision.image())
            .withNewResources()
            .withRequests(revision.resources().requests())
            .withLimits(revision.resources().limits())
            .endResources()
            // The end of the log then says why a server would not start, with no right to read
            // logs.
            .withTerminationMessagePolicy("FallbackToLogsOnError")
            .addNewEnv()
            .withName(ServerConfig.POD_NAME)
            .withNewValueFrom()
            .withNewFieldRef("v1", "metadata.name")
            .endValueFrom()
            .endEnv()
            .withSecurityContext(RestrictedPods.container())
            .addToVolumeMounts(
                mount("data", ServerConfig.DATA),
                mount("files", ServerConfig.FILES),
                mount("tmp", "/tmp"));
    if (revision.logDisk()) {
      server.addToVolumeMounts(mount("log", ServerConfig.LOG));
    }
    if (!engine.verifiers("").isEmpty()) {
      server.addToVolumeMounts(mount("verifiers", ServerConfig.VERIFIERS));
    }
    engine
        .ports()
        .forEach(
            (name, port) -> server.addNewPort().withName(name).withContainerPort(port).endPort());
    return server.build();
  }

  /** Of their Secret, a member gets no CA's key. */
  private static void mountCertificates(ClusterNames names, PodSpec pod) {
    var secret =
        new VolumeBuilder()
            .withName("certificates")
            .withNewSecret()
            .withSecretName(names.certificates());
    Certificates.MOUNTED.forEach(key -> secret.addNewItem(key, null, key));
    pod.getVolumes().add(secret.endSecret().build());
    pod.getContainers().get(0).getVolumeMounts().add(mount("certificates", Encryption.FILES));
  }

  /** The volumes that the StatefulSet adds to that member's pod. */
  public static List<Volume> claims(ClusterNames names, Revision revision, MemberId id) {
    return (revision.logDisk() ? Stream.of("data", "log") : Stream.of("data"))
        .map(
            volume ->
                new VolumeBuilder()
                    .withName(volume)
                    .withNewPersistentVolumeClaim(names.claim(volume, id), false)
                    .build())
        .toList();
  }

  private static VolumeMount mount(String volume, String path) {
    return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
  }

  private static List<Volume> volumes(ClusterNames names, Engine engine, String revision) {
    List<Volume> volumes = new ArrayList<>();
    volumes.add(
        new VolumeBuilder()
            .withName("files")
            .withNewConfigMap()
            .withName(names.files(revision))
            .endConfigMap()
            .build());
    volumes.add(new VolumeBuilder().withName("tmp").withNewEmptyDir().endEmptyDir().build());
    Set<String> verifiers = new TreeSet<>(engine.verifiers("").keySet());
    if (!verifiers.isEmpty()) {
      var secret =
          new VolumeBuilder()
              .withName("verifiers")
              .withNewSecret()
              .withSecretName(names.credentials());
      verifiers.forEach(key -> secret.addNewItem(key, null, key));
      volumes.add(secret.endSecret().build());
    }
    return volumes;
  }

  /** Spreading is a preference, so that a small or a damaged Kubernetes still runs every member. */
  private static PodTemplateSpec generated(
      ClusterNames names, Engine engine, String revision, Container server) {
    return new PodTemplateSpecBuilder()
        .withNewMetadata()
        .addToLabels(names.labels())
        .addToLabels(ClusterNames.REVISION, revision)
        .addToLabels(ClusterNames.IN_SERVICE, "true")
        .addToLabels("app.kubernetes.io/name", engine.name())
        .addToAnnotations("kubectl.kubernetes.io/default-container", engine.name())
        .endMetadata()
        .withNewSpecLike(RestrictedPods.spec().build())
        .withContainers(server)
        .withVolumes(volumes(names, engine, revision))
        .withTerminationGracePeriodSeconds(20L)
        .withNewAffinity()
        .withNewPodAntiAffinity()
        .addNewPreferredDuringSchedulingIgnoredDuringExecution()
        .withWeight(100)
        .withNewPodAffinityTerm()
        .withTopologyKey("kubernetes.io/hostname")
        .withNewLabelSelector()
        .withMatchLabels(names.labels())
        .endLabelSelector()
        .endPodAffinityTerm()
        .endPreferredDuringSchedulingIgnoredDuringExecution()
        .endPodAntiAffinity()
        .endAffinity()
        .addNewTopologySpreadConstraint()
        .withTopologyKey("topology.kubernetes.io/zone")
        .withMaxSkew(1)
        .withWhenUnsatisfiable("ScheduleAnyway")
        .withNewLabelSelector()
        .withMatchLabels(names.labels())
        .endLabelSelector()
        .endTopologySpreadConstraint()
        .endSpec()
        .build();
  }
}
