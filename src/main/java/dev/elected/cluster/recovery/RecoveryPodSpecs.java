package dev.elected.cluster.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.backup.BackupDestination;
import dev.elected.api.backup.BackupStatus;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.backup.RestoreSource;
import dev.elected.api.cluster.Auth;
import dev.elected.backup.job.TaskResult;
import dev.elected.backup.pods.HelperTemplate;
import dev.elected.backup.pods.RestorePods;
import dev.elected.backup.pods.ScratchNeed;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.Revision;
import dev.elected.cluster.resources.PodTemplates;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Engine;
import dev.elected.engine.Release;
import dev.elected.engine.data.RestoreTarget;
import dev.elected.kube.Kube;
import dev.elected.kube.OperatorConfig;
import dev.elected.quorum.ledger.Rebootstrap;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a pod looks like that surveys, rebootstraps or restores one member's disk. */
record RecoveryPodSpecs(ClusterSnapshot snapshot, Kube kube, OperatorConfig config) {
  /** For the stage that the ledger is in. */
  PodTemplateSpec of(
      MemberId id, ClusterRecord record, EffectiveSpec effective, Map<String, String> labels) {
    ClusterNames names = snapshot.names();
    Rebootstrap work = record.ledger().rebootstrap().orElseThrow();
    boolean restores = work.stage() == Rebootstrap.Stage.RESTORING;
    String name = restores ? effective.revision() : record.ledger().goodRevision();
    Revision revision = record.revision(name);
    ClusterAddresses addresses = record.addresses(names);
    Engine engine = snapshot.engine();
    Optional<RestoreSource> source =
        restores
            ? Optional.of(source(requireNonNull(effective.spec().restoreFrom())))
            : Optional.empty();
    boolean logDisk = record.ledger().logDisks().includes(id);
    var target =
        new RestoreTarget(
            engine.name(),
            Release.parse(revision.version()).orElseThrow(),
            revision.image(),
            config.image(),
            addresses,
            id,
            logDisk,
            engine.peerAddress(addresses, id, record.ledger().tlsPhase().route()),
            work.token(),
            requireNonNullElse(snapshot.status().term(), 0L),
            engine.dataFeatures(revision.serverConfig(addresses)),
            source.flatMap(this::writerOf).orElse(""));
    Optional<Auth.SecretKey> root =
        Optional.of(names.rootPassword())
            .filter(unused -> effective.spec().auth() != null)
            .filter(
                own -> kube.get(Secret.class, own.name()).filter(names.owner()::owns).isPresent());
    PodSpec spec =
        source.isPresent()
            ? RestorePods.restore(target, source.get(), root)
            : work.stage() == Rebootstrap.Stage.SURVEYING
                ? RestorePods.survey(target)
                : RestorePods.rebootstrap(target, root);
    spec.setVolumes(
        Stream.concat(spec.getVolumes().stream(), PodTemplates.claims(names, logDisk, id).stream())
            .toList());
    PodSpec member = PodTemplates.of(snapshot, record, effective.revision()).getSpec();
    // A new volume is made where its first pod runs, and the member must be able to run there.
    if (member.getAffinity() != null) {
      spec.setAffinity(
          new AffinityBuilder().withNodeAffinity(member.getAffinity().getNodeAffinity()).build());
    }
    Predicate<ElectedBackup> alike =
        source.isPresent()
            ? backup -> backup.getStatus().source().equals(source)
            : ScratchNeed.ofCluster(names.name());
    return new HelperTemplate(
            effective.spec(), member, config.imagePullSecrets().orElse(List.of()), kube)
        .fit(
            spec,
            labels,
            work.stage() == Rebootstrap.Stage.SURVEYING
                ? ScratchNeed.NONE
                : ScratchNeed.of(2, kube, alike));
  }

  private RestoreSource source(RestoreSource given) {
    if (given.backupRef() == null) {
      return given;
    }
    String named = "spec.restoreFrom names the ElectedBackup " + given.backupRef().name();
    Optional<BackupStatus> backup =
        kube.get(ElectedBackup.class, given.backupRef().name()).map(ElectedBackup::getStatus);
    String cause =
        backup
            .map(status -> ", which is not complete. " + status.message())
            .orElse(", which does not exist. Give its location instead.");
    return backup
        .flatMap(BackupStatus::source)
        .orElseThrow(() -> new Refusal(Reason.BACKUP_REFUSED, named + cause));
  }

  private Optional<String> writerOf(RestoreSource source) {
    return Optional.ofNullable(source.location())
        .map(BackupDestination::persistentVolumeClaim)
        .flatMap(
            claim ->
                kube.list(Pod.class, Map.of()).stream()
                    .filter(
                        pod ->
                            !TaskResult.hasEnded(pod)
                                && pod.getSpec().getVolumes().stream()
                                    .map(Volume::getPersistentVolumeClaim)
                                    .anyMatch(
                                        used ->
                                            used != null
                                                && used.getClaimName().equals(claim.claimName())
                                                && !Boolean.TRUE.equals(used.getReadOnly())))
                    .map(Inventory::nameOf)
                    .findFirst());
  }
}
