package dev.elected.backup;

import dev.elected.api.backup.BackupPhase;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.backup.job.TaskResult;
import dev.elected.backup.pods.BackupJobs;
import dev.elected.kube.Kube;
import dev.elected.kube.OperatorConfig;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Deletes expired backups: first their data, by one Job at a time, and then the resources. */
record Pruner(Kube kube, OperatorConfig config, ElectedCluster cluster, Instant now) {

  /** Returns whether a Job is at work. */
  boolean prune(List<ElectedBackup> expired) {
    for (ElectedBackup backup : expired) {
      Optional<TaskResult> result = prune(backup);
      // What stopped a backup usually stops its erasure too, so the older failures wait their turn.
      if (result.isEmpty()
          || (result.get().ending() != TaskResult.Ending.DONE
              && backup.getStatus().is(BackupPhase.FAILED))) {
        return result.isEmpty();
      }
    }
    return false;
  }

  /** Absent while its Job is at work. */
  private Optional<TaskResult> prune(ElectedBackup backup) {
    if (backup.getStatus().location() == null) {
      kube.delete(backup);
      return Optional.of(TaskResult.done("It has no data."));
    }
    var jobs = new BackupJobs(backup, config, kube);
    var report = new BackupStatusWriter(kube, backup, now, backup.getStatus().failedAttempts());
    boolean failed = backup.getStatus().is(BackupPhase.FAILED);
    Optional<Job> job = kube.list(Job.class, jobs.erasing()).stream().findAny();
    if (job.isEmpty()) {
      if (backup.getStatus().is(BackupPhase.COMPLETE)) {
        report.pruning("Newer backups have taken its place, so its data is being erased.");
      }
      kube.create(jobs.erase(cluster));
      return Optional.empty();
    }
    Optional<TaskResult> result = JobAttempt.of(job.get(), kube, now).result();
    if (result.isPresent() && result.get().ending() == TaskResult.Ending.DONE) {
      kube.delete(backup);
    } else if (result.isPresent() && !failed) {
      report.pruning(
          "Its data could not be erased, which will be tried again: " + result.get().message());
    }
    return result;
  }
}
