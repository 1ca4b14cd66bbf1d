package dev.elected.backup.pods;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.elected.api.backup.BackupDestination;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.cluster.Auth;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.backup.job.Task;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.engine.data.EngineData;
import dev.elected.engine.data.Mounts;
import dev.elected.kube.KubeReader;
import dev.elected.kube.NotYet;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.Owner;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The Jobs that take and erase one backup. They go when it does. */
public record BackupJobs(ElectedBackup backup, OperatorConfig config, KubeReader kube) {
  /** The annotation that names the pod from which a Job takes the backup. */
  public static final String MEMBER = "elected.dev/member";

  private static final Duration TO_ERASE = Duration.ofMinutes(10);

  /** A Job that failed to erase stays this long, and is then made again. */
  private static final int ERASE_AGAIN_SECONDS = 900;

  public Map<String, String> taking() {
    return Map.of(BackupLabels.TAKES, backup.getMetadata().getUid());
  }

  public Map<String, String> erasing() {
    return Map.of(BackupLabels.ERASES, backup.getMetadata().getUid());
  }

  public String attemptName() {
    return name(Integer.toString(backup.getStatus().failedAttempts() + 1));
  }

  public Job take(
      ElectedCluster cluster, EngineData engine, Pod member, ScratchNeed scratch, Duration limit) {
    String namespace = cluster.getMetadata().getNamespace();
    String name = cluster.getMetadata().getName();
    List<Volume> disks = memberDisks(member.getSpec());
    var source =
        new Task.Source(
            cluster.getSpec().engine().toLowerCase(Locale.ROOT),
            requireNonNullElse(cluster.getStatus().version(), cluster.getSpec().version()),
            namespace + "/" + name,
            member.getMetadata().getName() + "." + namespace + ".svc",
            disks.size() > 1
                && ClusterRecord.in(cluster.getStatus())
                    .filter(record -> record.keepsLogWithData(member))
                    .isEmpty());
    HelperPod pod =
        new HelperPod(config.image())
            .mountStore(location(), false)
            .mountSecret("connection", name + "-connection", Mounts.IN_A_POD.connection());
    Auth auth = cluster.getSpec().auth();
    if (auth != null && !engine.capturesFromDisk()) {
      // A cluster that has been paused since an upgrade of the operator has only the named Secret.
      Auth.SecretKey own = ClusterNames.of(cluster).rootPassword();
      pod.mountPassword(
          kube.get(Secret.class, own.name()).isPresent()
              ? own
              : requireNonNullElse(auth.rootPasswordSecretRef(), own));
      secretVolume(member, "certificates")
          .filter(unused -> String.valueOf(cluster.getStatus().endpoints()).startsWith("http:"))
          .ifPresent(
              secret ->
                  pod.mountSecret(
                      "login",
                      secret,
                      Mounts.IN_A_POD.login(),
                      new KeyToPath("server-ca.crt", null, "ca.crt"),
                      new KeyToPath("server.crt", null, "tls.crt"),
                      new KeyToPath("server.key", null, "tls.key")));
    }
    if (engine.capturesFromDisk()) {
      disks.forEach(pod::add);
      pod.mountDisks(source.logDisk(), true);
    }
    PodSpec spec = pod.run(Task.take(source, location(), abandoned())).build();
    if (engine.capturesFromDisk()) {
      // A ReadWriteOnce claim can be shared only within a node.
      spec.setAffinity(
          new AffinityBuilder()
              .withNewPodAffinity()
              .addNewRequiredDuringSchedulingIgnoredDuringExecution()
              .withTopologyKey("kubernetes.io/hostname")
              .withNewLabelSelector()
              .addToMatchLabels(
                  "statefulset.kubernetes.io/pod-name", member.getMetadata().getName())
              .endLabelSelector()
              .endRequiredDuringSchedulingIgnoredDuringExecution()
              .endPodAffinity()
              .build());
    }
    return job(
            attemptName(),
            helpers(cluster, member.getSpec()).fit(spec, labels(taking()), scratch),
            taking(),
            limit)
        .editMetadata()
        .addToAnnotations(MEMBER, member.getMetadata().getName())
        .endMetadata()
        .build();
  }

  public Job erase(ElectedCluster cluster) {
    PodSpec member =
        kube.get(StatefulSet.class, cluster.getMetadata().getName())
            .map(members -> members.getSpec().getTemplate().getSpec())
            .orElseThrow(() -> new NotYet("The cluster has no StatefulSet yet."));
    PodSpec spec =
        new HelperPod(config.image())
            .mountStore(location(), false)
            .run(Task.erase(location(), abandoned()))
            .build();
    return job(
            name("erase"),
            helpers(cluster, member).fit(spec, labels(erasing()), ScratchNeed.NONE),
            erasing(),
            TO_ERASE)
        .editSpec()
        .withTtlSecondsAfterFinished(ERASE_AGAIN_SECONDS)
        .endSpec()
        .build();
  }

  /** The Secret behind that volume of a member's pod. */
  private static Optional<String> secretVolume(Pod member, String name) {
    return member.getSpec().getVolumes().stream()
        .filter(volume -> volume.getName().equals(name) && volume.getSecret() != null)
        .map(volume -> volume.getSecret().getSecretName())
        .findAny();
  }

  public static List<Volume> memberDisks(PodSpec pod) {
    return pod.getVolumes().stream()
        .filter(
            volume ->
                volume.getName().matches("data|log") && volume.getPersistentVolumeClaim() != null)
        .toList();
  }

  /** By the last spec that was accepted, so that a bad edit stops no backup. */
  private HelperTemplate helpers(ElectedCluster cluster, PodSpec member) {
    ClusterSpec spec =
        ClusterRecord.in(cluster.getStatus())
            .flatMap(ClusterRecord::acceptedSpec)
            .orElseThrow(() -> new NotYet("The cluster's spec has not been accepted yet."));
    return new HelperTemplate(spec, member, config.imagePullSecrets().orElse(List.of()), kube);
  }

  private Map<String, String> labels(Map<String, String> purpose) {
    Map<String, String> labels = new TreeMap<>(purpose);
    labels.putAll(HelperTemplate.NOT_BACKED_UP);
    labels.put(ClusterLabels.HELPER_OF, backup.getSpec().clusterRef().name());
    labels.put(ClusterLabels.MANAGED_BY, ClusterLabels.OPERATOR);
    return labels;
  }

  private JobBuilder job(
      String name, PodTemplateSpec pod, Map<String, String> purpose, Duration limit) {
    return new JobBuilder()
        .withMetadata(Owner.byReference(backup, labels(purpose)).meta(name))
        .withNewSpec()
        .withBackoffLimit(0)
        .withActiveDeadlineSeconds(limit.toSeconds() + 1)
        .withTemplate(pod)
        .endSpec();
  }

  /** A Job's name must fit a label. */
  private String name(String suffix) {
    String name = backup.getMetadata().getName().replace('.', '-');
    return "%s-%s-%s"
        .formatted(
            name.substring(0, Math.min(name.length(), 42)),
            backup.getMetadata().getUid().substring(0, 8),
            suffix);
  }

  private List<BackupDestination> abandoned() {
    return IntStream.range(0, backup.getStatus().failedAttempts())
        .mapToObj(earlier -> BackupDirectory.of(backup, earlier))
        .filter(directory -> !directory.equals(location()))
        .toList();
  }

  private BackupDestination location() {
    return requireNonNull(backup.getStatus().location());
  }
}
