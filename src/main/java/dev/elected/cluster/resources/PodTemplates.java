package dev.elected.cluster.resources;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.cluster.model.Certificates;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.LoginCertificate;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Encryption;
import dev.elected.engine.Engine;
import dev.elected.engine.ServerConfig;
import dev.elected.kube.template.MeshOptOut;
import dev.elected.kube.template.RestrictedPods;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Lifecycle;
import io.fabric8.kubernetes.api.model.LifecycleHandler;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.SleepAction;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The pod of a member: the engine's container, made safe and spread out, under the user's patch.
 */
public record PodTemplates(
    ClusterNames names,
    ClusterAddresses addresses,
    Engine engine,
    Revision revision,
    boolean logVolume) {

  /**
   * For every node to stop routing to a pod. A connection to one that is gone gets no answer at
   * all.
   */
  private static final long DRAIN_SECONDS = 2;

  /** For the revision that the record holds under that name. */
  public static PodTemplateSpec of(ClusterSnapshot snapshot, ClusterRecord record, String name) {
    ClusterNames names = snapshot.names();
    return new PodTemplates(
            names,
            record.addresses(names),
            snapshot.engine(),
            record.revision(name),
            record.ledger().logDisks().inTemplate())
        .template(name);
  }

  PodTemplateSpec template(String name) {
    JsonNode patch = revision.podTemplate();
    PodTemplateSpec template =
        patch == null
            ? generated(name)
            : OwnedFields.MERGE.apply(generated(name), patch, OwnedFields::refuseChanges);
    dropDrainIfInTheWay(template.getSpec());
    MeshOptOut.yieldToOptIn(template.getMetadata());
    return template;
  }

  /**
   * A user's own hook takes its place. Kubernetes refuses a sleep that outlasts the grace period.
   */
  private static void dropDrainIfInTheWay(PodSpec pod) {
    Lifecycle lifecycle = pod.getContainers().get(0).getLifecycle();
    LifecycleHandler hook = lifecycle == null ? null : lifecycle.getPreStop();
    if (lifecycle == null
        || hook == null
        || !new SleepAction(DRAIN_SECONDS).equals(hook.getSleep())) {
      return;
    }
    LifecycleHandler own = hook.edit().withSleep(null).build();
    if (!own.equals(new LifecycleHandler())) {
      lifecycle.setPreStop(own);
    } else if (requireNonNullElse(pod.getTerminationGracePeriodSeconds(), Long.MAX_VALUE)
        <= DRAIN_SECONDS) {
      lifecycle.setPreStop(null);
    }
  }

  private Container server() {
    var server =
        new ContainerBuilder(engine.container(revision.serverConfig(addresses)))
            .withName(engine.name())
            .withImage(revision.image())
            .withNewResources()
            .withRequests(revision.resources().requests())
            .withLimits(revision.resources().limits())
            .endResources()
            // Status can then say why a server would not start, with no right to read logs.
            .withTerminationMessagePolicy("FallbackToLogsOnError")
            .addNewEnv()
            .withName(ServerConfig.POD_NAME)
            .withNewValueFrom()
            .withNewFieldRef("v1", "metadata.name")
            .endValueFrom()
            .endEnv()
            .withSecurityContext(RestrictedPods.container())
            .withNewLifecycle()
            .withNewPreStop()
            .withNewSleep(DRAIN_SECONDS)
            .endPreStop()
            .endLifecycle()
            .addToVolumeMounts(
                mount("data", ServerConfig.DATA),
                mount(ServerConfig.FILES_VOLUME, ServerConfig.FILES),
                mount("tmp", "/tmp"));
    if (logVolume) {
      server.addToVolumeMounts(mount("log", ServerConfig.LOG));
    }
    if (!verifiers().isEmpty()) {
      server.addToVolumeMounts(mount("verifiers", ServerConfig.VERIFIERS));
    }
    if (revision.auth() != null) {
      server.addToVolumeMounts(mount("users-key", ServerConfig.USERS));
    }
    if (revision.encryption().takesTls()) {
      server.addToVolumeMounts(mount("certificates", Encryption.FILES));
    }
    engine
        .ports()
        .forEach(
            (name, port) -> server.addNewPort().withName(name).withContainerPort(port).endPort());
    return server.build();
  }

  /** The volumes that the StatefulSet adds to that member's pod. */
  public static List<Volume> claims(ClusterNames names, boolean logVolume, MemberId id) {
    return (logVolume ? Stream.of("data", "log") : Stream.of("data"))
        .map(volume -> claim(names, volume, id))
        .toList();
  }

  static Volume claim(ClusterNames names, String volume, MemberId id) {
    return new VolumeBuilder()
        .withName(volume)
        .withNewPersistentVolumeClaim(names.claim(volume, id), false)
        .build();
  }

  static VolumeMount mount(String volume, String path) {
    return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
  }

  private List<Volume> volumes(String name) {
    List<Volume> volumes = new ArrayList<>();
    volumes.add(
        new VolumeBuilder()
            .withName(ServerConfig.FILES_VOLUME)
            .withNewConfigMap()
            .withName(names.files(name))
            .endConfigMap()
            .build());
    volumes.add(new VolumeBuilder().withName("tmp").withNewEmptyDir().endEmptyDir().build());
    if (!verifiers().isEmpty()) {
      volumes.add(secret("verifiers", names.credentials(), verifiers()));
    }
    if (revision.auth() != null) {
      volumes.add(secret("users-key", names.rootSecret(), List.of(RootSecret.USERS_KEY)));
    }
    if (revision.encryption().takesTls()) {
      volumes.add(secret("certificates", names.certificates(), Certificates.MOUNTED));
    }
    return volumes;
  }

  private Set<String> verifiers() {
    Set<String> keys = new TreeSet<>(engine.verifiers("").keySet());
    keys.addAll(revision.hasLoginCertificate() ? LoginCertificate.FILES : List.of());
    return keys;
  }

  /** Only those keys, so that a member gets no password and no CA's key. */
  private static Volume secret(String volume, String secret, Collection<String> keys) {
    var source = new VolumeBuilder().withName(volume).withNewSecret().withSecretName(secret);
    keys.forEach(key -> source.addNewItem(key, null, key));
    return source.endSecret().build();
  }

  /** Spreading is a preference, so that a small or a damaged Kubernetes still runs every member. */
  private PodTemplateSpec generated(String name) {
    LabelSelector members = new LabelSelector(List.of(), names.labels());
    return new PodTemplateSpecBuilder()
        .withNewMetadataLike(MeshOptOut.metadata().build())
        .addToLabels(names.labels())
        .addToLabels(ClusterNames.REVISION, name)
        .addToLabels(ClusterNames.IN_SERVICE, "true")
        .addToLabels("app.kubernetes.io/name", engine.name())
        .addToAnnotations("kubectl.kubernetes.io/default-container", engine.name())
        .addToAnnotations("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes", "tmp")
        .endMetadata()
        .withNewSpecLike(
            (revision.hasPlatformUser() ? RestrictedPods.specWithoutUser() : RestrictedPods.spec())
                .build())
        .withContainers(server())
        .withVolumes(volumes(name))
        .withTerminationGracePeriodSeconds(20L)
        .withNewAffinity()
        .withNewPodAntiAffinity()
        .addNewPreferredDuringSchedulingIgnoredDuringExecution()
        .withWeight(100)
        .withNewPodAffinityTerm()
        .withTopologyKey("kubernetes.io/hostname")
        .withLabelSelector(members)
        .endPodAffinityTerm()
        .endPreferredDuringSchedulingIgnoredDuringExecution()
        .endPodAntiAffinity()
        .endAffinity()
        .addNewTopologySpreadConstraint()
        .withTopologyKey("topology.kubernetes.io/zone")
        .withMaxSkew(1)
        .withWhenUnsatisfiable("ScheduleAnyway")
        .withLabelSelector(members)
        .endTopologySpreadConstraint()
        .endSpec()
        .build();
  }
}
