package dev.elected.cluster;

import dev.elected.api.ClusterStatus;
import dev.elected.api.ElectedCluster;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * Writes status, which holds the ledger, and only if it changed. Each write carries the version
 * that the pass read or last wrote, so a pass that has been overtaken fails here.
 */
final class Publisher {
  private final Custody custody;
  private final Roles roles;
  private final Supplier<Verdict> verdict;
  private Subject subject;
  private Actions content;

  Publisher(
      Custody custody, Subject subject, Actions content, Roles roles, Supplier<Verdict> verdict) {
    this.custody = custody;
    this.subject = subject;
    this.content = content;
    this.roles = roles;
    this.verdict = verdict;
  }

  ClusterRecord record() {
    return content.record();
  }

  ClusterStatus published() {
    return subject.resource().getStatus();
  }

  void publish() {
    store(record());
  }

  void store(ClusterRecord record) {
    Actions next = new Actions(record, content.answers());
    ElectedCluster written =
        write(
            custody,
            subject.resource(),
            StatusReport.of(
                subject,
                next,
                roles,
                custody.watchdog().check(subject.resource(), verdict.get(), subject.now())));
    subject = subject.with(written);
    content = next;
  }

  /** For a pass that saw no member. */
  static void publishUnobserved(Custody custody, ElectedCluster resource, Verdict verdict) {
    Instant now = custody.time().now();
    write(
        custody,
        resource,
        StatusReport.unobserved(resource, custody.watchdog().check(resource, verdict, now), now));
  }

  private static ElectedCluster write(
      Custody custody, ElectedCluster resource, ClusterStatus status) {
    ClusterStatus before = resource.getStatus();
    if (status.equals(before)) {
      return resource;
    }
    ElectedCluster next = new ElectedCluster();
    next.setMetadata(resource.getMetadata());
    next.setSpec(resource.getSpec());
    next.setStatus(status);
    ElectedCluster written = custody.kube().updateStatus(next);
    custody.journal().changes(before, status);
    return written;
  }
}
