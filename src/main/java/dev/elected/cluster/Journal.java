package dev.elected.cluster;

import dev.elected.api.ClusterLabels;
import dev.elected.api.ClusterStatus;
import dev.elected.api.Conditions;
import dev.elected.quorum.Step;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jboss.logging.Logger;

/** Writes each step and each change in status as an Event, and to the log. */
final class Journal {
  private static final Logger LOG = Logger.getLogger(Journal.class);

  private final Kube kube;
  private final Names names;
  private String lastStep = "";

  Journal(Kube kube, Names names) {
    this.kube = kube;
    this.names = names;
  }

  /** A step that is tried again and again is told once. */
  void step(Step step) {
    if (step.reason().atRest()) {
      lastStep = "";
    }
    if (!step.waits() && !step.message().equals(lastStep)) {
      lastStep = step.message();
      tell(step.pausesCluster() ? "Warning" : "Normal", step.reason().title(), step.message());
    }
  }

  void changes(ClusterStatus before, ClusterStatus after) {
    ClusterStatus.Leader leader = after.leader();
    if (leader != null
        && (before.leader() == null || !Objects.equals(before.term(), after.term()))) {
      tell("Normal", "LeaderElected", leader.podName() + " leads in term " + after.term() + ".");
    } else if (leader == null && before.leader() != null) {
      tell("Warning", "LeaderLost", before.leader().podName() + " no longer leads a quorum.");
    }
    for (String type : List.of("Stalled", "Degraded")) {
      after
          .condition(type)
          .filter(now -> now.getStatus().equals("True"))
          .filter(
              now ->
                  before
                      .condition(type)
                      .filter(last -> last.getReason().equals(now.getReason()))
                      .isEmpty())
          .ifPresent(now -> tell("Warning", now.getReason(), now.getMessage()));
    }
    after.actions().stream()
        .filter(answer -> !before.actions().contains(answer))
        .forEach(
            answer ->
                tell(
                    answer.result().equals("Refused") ? "Warning" : "Normal",
                    "Action" + answer.result(),
                    answer.name() + ": " + answer.message()));
  }

  void size(int replicas) {
    if (replicas % 2 == 0) {
      tell(
          "Warning",
          "EvenSize",
          "spec.replicas is "
              + replicas
              + ", which survives no more failures than "
              + (replicas - 1)
              + " would.");
    }
  }

  private void tell(String type, String reason, String message) {
    String line = Conditions.oneLine(message);
    LOG.infof("%s/%s %s: %s", names.namespace(), names.name(), reason, line);
    OwnerReference about = names.owner();
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    var event =
        new EventBuilder()
            // Timestamps have whole seconds, so the name is what keeps Events in order.
            .withNewMetadata()
            .withNamespace(names.namespace())
            .withName(
                names.name()
                    + "."
                    + Long.toHexString(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())))
            .endMetadata()
            .withNewInvolvedObject()
            .withApiVersion(about.getApiVersion())
            .withKind(about.getKind())
            .withNamespace(names.namespace())
            .withName(names.name())
            .withUid(names.uid())
            .endInvolvedObject()
            .withType(type)
            .withReason(reason)
            .withMessage(line)
            .withNewSource(ClusterLabels.OPERATOR, null)
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(1);
    try {
      kube.create(event.build());
    } catch (KubernetesClientException e) {
      // A namespace that is being deleted takes no Events.
      LOG.logf(
          e.getCode() == 403 ? Logger.Level.DEBUG : Logger.Level.WARN,
          "%s/%s: an Event was not stored: %s",
          names.namespace(),
          names.name(),
          Kube.causeOf(e));
    }
  }
}
