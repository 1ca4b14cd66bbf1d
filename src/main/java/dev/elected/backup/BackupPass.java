package dev.elected.backup;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.backup.job.TaskResult;
import dev.elected.backup.pods.BackupJobs;
import dev.elected.backup.pods.ScratchNeed;
import dev.elected.engine.all.Engines;
import dev.elected.engine.data.EngineData;
import dev.elected.kube.ClusterScope;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * One step of one backup. Each attempt is a Job whose name follows from the count of failures in
 * status, so a pass that is repeated starts no second one.
 */
record BackupPass(ClusterScope scope, Kube kube, ElectedBackup backup, Instant now) {
  static final Duration SOON = Duration.ofSeconds(2);
  private static final int FEWEST_ATTEMPTS = 3;
  private static final int MOST_ATTEMPTS = 7;
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(5);
  private static final Duration WHILE_NOT_OURS = Duration.ofSeconds(30);

  /** Returns how soon another pass is due, if one is. */
  Optional<Duration> run() {
    if (backup.getStatus().state() == null && BackupReceipt.hasRunBefore(backup)) {
      BackupReceipt.on(backup)
          .ifPresentOrElse(
              report()::restored,
              () ->
                  report()
                      .failed(
                          Reason.STATUS_LOST,
                          "It was restored without its status, and does not run again. Any data of its own is still below the destination, in a directory with its name."));
    }
    if (backup.getStatus().completionTime() != null) {
      report().refresh();
      return end();
    }
    Optional<ElectedCluster> cluster =
        kube.get(ElectedCluster.class, backup.getSpec().clusterRef().name());
    if (cluster.isPresent() && !scope.covers(cluster.get())) {
      return Optional.of(WHILE_NOT_OURS);
    }
    Optional<Job> job =
        kube.list(Job.class, jobs().taking()).stream()
            .filter(found -> found.getMetadata().getName().equals(jobs().attemptName()))
            .findAny();
    try {
      return job.isPresent()
          ? follow(JobAttempt.of(job.get(), kube, now), cluster)
          : begin(cluster);
    } catch (Refusal refusal) {
      return fail(refusal.reason(), refusal.message());
    }
  }

  private Optional<Duration> begin(Optional<ElectedCluster> found) {
    removeJobs();
    if (found.isEmpty()) {
      return await(
          Reason.CLUSTER_NOT_FOUND,
          "There is no ElectedCluster " + backup.getSpec().clusterRef().name() + ".");
    }
    ElectedCluster cluster = found.get();
    if (cluster.getStatus().observedGeneration() != cluster.getMetadata().getGeneration()) {
      return await(Reason.CLUSTER_UNAVAILABLE, "The cluster's latest spec is being checked.");
    }
    EngineData engine = Engines.data(cluster.getSpec().engine());
    var source = new BackupSource(kube, cluster, backup.getSpec().destination());
    Optional<String> missing = source.missingPartOfDestination();
    if (missing.isPresent()) {
      return await(Reason.DESTINATION_NOT_FOUND, missing.get());
    }
    Optional<Pod> member = source.member(backup.getStatus().failedAttempts());
    if (member.isEmpty()) {
      return await(
          Reason.CLUSTER_UNAVAILABLE,
          "No member of " + cluster.getMetadata().getName() + " serves.");
    }
    if (remaining().isNegative()) {
      return timeOut(backup.getStatus().message());
    }
    ScratchNeed scratch =
        backup.getStatus().message().contains(TaskResult.EVICTED)
            ? ScratchNeed.utmost(1)
            : ScratchNeed.of(1, kube, ScratchNeed.ofCluster(cluster.getMetadata().getName()));
    // The location is recorded first, so that whatever the Job leaves there can be pruned.
    report().running(running(member.get().getMetadata().getName()));
    try {
      kube.create(jobs().take(cluster, engine, member.get(), scratch, remaining()));
    } catch (KubernetesClientException e) {
      if (!KubeErrors.rejected(e)) {
        throw e;
      }
      return fail(Reason.JOB_REJECTED, "Its Job was not admitted: " + KubeErrors.causeOf(e));
    }
    return Optional.of(SOON);
  }

  private Optional<Duration> follow(JobAttempt attempt, Optional<ElectedCluster> cluster) {
    TaskResult result = attempt.result().orElse(null);
    if (result != null && result.taken() != null) {
      report().complete(result.taken(), result.message());
      return end();
    }
    if (remaining().isNegative()) {
      return timeOut(attempt.obstacle().orElse(backup.getStatus().message()));
    }
    if (result == null) {
      report().running(attempt.obstacle().orElse(running(attempt.member())));
      return Optional.of(SOON);
    }
    if (result.ending() == TaskResult.Ending.REFUSED) {
      return fail(Reason.REFUSED, result.message());
    }
    // Each member gets a turn, since the destination's claim may be within reach of only one.
    int members = cluster.map(found -> found.getSpec().replicas()).orElse(0);
    int failures = backup.getStatus().failedAttempts() + 1;
    if (failures >= Math.max(FEWEST_ATTEMPTS, Math.min(members, MOST_ATTEMPTS))) {
      report()
          .oneMoreFailure()
          .failed(
              Reason.ATTEMPTS_FAILED, failures + " attempts failed. The last: " + result.message());
      return end();
    }
    report().oneMoreFailure().pending(Reason.ATTEMPT_FAILED, result.message());
    new EventRecorder(kube).warning(Reason.ATTEMPT_FAILED, result.message());
    removeJobs();
    return Optional.of(BETWEEN_ATTEMPTS.multipliedBy(failures));
  }

  private Optional<Duration> await(Reason reason, String message) {
    if (remaining().isNegative()) {
      return timeOut(message);
    }
    report().pending(reason, message);
    return Optional.of(SOON);
  }

  private Optional<Duration> timeOut(String lastState) {
    return fail(
        Reason.TIMED_OUT, "It was not complete after " + timeoutSeconds() + " s. " + lastState);
  }

  private Optional<Duration> fail(Reason reason, String message) {
    report().failed(reason, message);
    return end();
  }

  private Optional<Duration> end() {
    removeJobs();
    return Optional.empty();
  }

  /** Even a finished pod keeps the claims that it names from being deleted. */
  private void removeJobs() {
    kube.list(Job.class, jobs().taking()).forEach(kube::delete);
  }

  private String running(String member) {
    return "Job " + jobs().attemptName() + " is taking the backup from " + member + ".";
  }

  private int timeoutSeconds() {
    return requireNonNullElse(backup.getSpec().timeoutSeconds(), 3600);
  }

  private Duration remaining() {
    return Duration.between(
        now,
        Instant.parse(backup.getMetadata().getCreationTimestamp()).plusSeconds(timeoutSeconds()));
  }

  private BackupJobs jobs() {
    return new BackupJobs(backup, scope.config(), kube);
  }

  private BackupStatusWriter report() {
    return new BackupStatusWriter(kube, backup, now, backup.getStatus().failedAttempts());
  }
}
