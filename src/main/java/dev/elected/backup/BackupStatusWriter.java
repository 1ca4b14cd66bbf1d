package dev.elected.backup;

import dev.elected.api.ConditionReason;
import dev.elected.api.ConditionType;
import dev.elected.api.Conditions;
import dev.elected.api.Reason;
import dev.elected.api.backup.BackupPhase;
import dev.elected.api.backup.BackupStatus;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.backup.job.TaskResult;
import dev.elected.backup.pods.BackupDirectory;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.Kube;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a backup's next status if it differs, and leaves the resource as it was stored. */
record BackupStatusWriter(Kube kube, ElectedBackup backup, Instant now, int failedAttempts) {
  BackupStatusWriter oneMoreFailure() {
    return new BackupStatusWriter(kube, backup, now, failedAttempts + 1);
  }

  void pending(Reason reason, String message) {
    publish(BackupPhase.PENDING, new ConditionReason(reason, message), null);
  }

  void running(String message) {
    publish(BackupPhase.RUNNING, new ConditionReason(Reason.RUNNING, message), null);
  }

  void complete(TaskResult.Taken taken, String message) {
    publish(BackupPhase.COMPLETE, new ConditionReason(Reason.COMPLETE, message), taken);
    new EventRecorder(kube).normal(Reason.COMPLETE, message);
  }

  void failed(Reason reason, String message) {
    publish(BackupPhase.FAILED, new ConditionReason(reason, message), null);
    new EventRecorder(kube).warning(reason, message);
  }

  /** It is no longer complete, so nothing is restored from it. */
  void pruning(String message) {
    publish(BackupPhase.PRUNING, new ConditionReason(Reason.PRUNING, message), null);
  }

  private void publish(BackupPhase phase, ConditionReason cause, TaskResult.@Nullable Taken taken) {
    BackupStatus before = backup.getStatus();
    long generation = backup.getMetadata().getGeneration();
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    boolean begins = phase == BackupPhase.RUNNING && before.startTime() == null;
    boolean ends = phase == BackupPhase.COMPLETE || phase == BackupPhase.FAILED;
    var status =
        new BackupStatus(
            generation,
            phase.title(),
            phase == BackupPhase.RUNNING
                ? BackupDirectory.of(backup, failedAttempts)
                : before.location(),
            taken == null ? null : taken.engine(),
            taken == null ? null : taken.version(),
            taken == null ? null : taken.sizeBytes(),
            taken == null ? null : taken.checksum(),
            taken == null ? null : taken.point().revision(),
            taken == null ? null : taken.point().zxid(),
            begins ? time : before.startTime(),
            ends ? time : before.completionTime(),
            failedAttempts,
            before.scheduledBy(),
            conditions(phase, cause));
    write(status);
  }

  /**
   * Gives a restored resource the status that it had. Only a schedule may say that it is its own.
   */
  void restored(BackupReceipt receipt) {
    long generation = backup.getMetadata().getGeneration();
    write(
        receipt
            .status()
            .withoutSchedule()
            .withObservedGeneration(generation)
            .withConditions(
                receipt.status().conditions().stream()
                    .map(old -> old.edit().withObservedGeneration(generation).build())
                    .toList()));
  }

  /** Gives a finished backup any condition that it lacks, and its receipt. */
  void refresh() {
    BackupStatus status = backup.getStatus();
    if (ConditionType.READY.in(status.conditions()).isEmpty() && !status.conditions().isEmpty()) {
      BackupPhase phase =
          Stream.of(BackupPhase.values()).filter(status::is).findAny().orElseThrow();
      String title = status.conditions().get(0).getReason();
      Reason reason =
          Stream.of(Reason.values())
              .filter(one -> one.title().equals(title))
              .findAny()
              .orElseThrow();
      write(
          status.withConditions(conditions(phase, new ConditionReason(reason, status.message()))));
    }
    writeReceipt();
  }

  void scheduledBy(String clusterUid) {
    write(backup.getStatus().withScheduledBy(clusterUid));
  }

  private List<Condition> conditions(BackupPhase phase, ConditionReason cause) {
    return new Conditions(
            backup.getStatus().conditions(), backup.getMetadata().getGeneration(), now)
        .set(ConditionType.COMPLETE, phase == BackupPhase.COMPLETE, cause)
        .set(ConditionType.FAILED, phase == BackupPhase.FAILED, cause)
        .set(ConditionType.READY, phase == BackupPhase.COMPLETE, cause)
        .set(ConditionType.STALLED, phase == BackupPhase.FAILED, cause)
        .list();
  }

  private void write(BackupStatus status) {
    if (!status.equals(backup.getStatus())) {
      backup.setMetadata(kube.updateStatus(backup, status).getMetadata());
      backup.setStatus(status);
      writeReceipt();
    }
  }

  private void writeReceipt() {
    Optional<BackupReceipt> last = BackupReceipt.on(backup);
    BackupStatus status = backup.getStatus();
    if (status.completionTime() == null
        || last.map(BackupReceipt::status).equals(Optional.of(status))) {
      return;
    }
    String clusterId =
        kube.get(ElectedCluster.class, backup.getSpec().clusterRef().name())
            .filter(cluster -> cluster.getMetadata().getUid().equals(status.scheduledBy()))
            .flatMap(cluster -> ClusterRecord.in(cluster.getStatus()))
            .map(ClusterRecord::clusterId)
            .or(() -> last.map(BackupReceipt::clusterId))
            .orElse("");
    String text = Json.write(BackupReceipt.of(backup, clusterId));
    kube.annotate(backup, BackupReceipt.ANNOTATION, text);
    backup.getMetadata().getAnnotations().put(BackupReceipt.ANNOTATION, text);
  }
}
