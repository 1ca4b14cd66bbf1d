package dev.elected.kube;

import dev.elected.api.Conditions;
import dev.elected.api.Reason;
import dev.elected.api.cluster.ClusterLabels;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jboss.logging.Logger;

/** Writes Events about the resource of a pass, and the same words to the log. */
public record EventRecorder(Kube kube) {
  private static final Logger LOG = Logger.getLogger(EventRecorder.class);

  public void normal(Reason reason, String message) {
    record("Normal", reason.title(), message);
  }

  public void normal(Condition condition) {
    record("Normal", condition.getReason(), condition.getMessage());
  }

  public void warning(Reason reason, String message) {
    record("Warning", reason.title(), message);
  }

  public void warning(Condition condition) {
    record("Warning", condition.getReason(), condition.getMessage());
  }

  private void record(String type, String reason, String message) {
    Owner about = kube.owner();
    String line = Conditions.oneLine(message);
    LOG.infof("%s %s: %s", about, reason, line);
    Instant now = Instant.now();
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    // Timestamps have whole seconds, so the name is what keeps Events in order.
    String name =
        about.name().replaceFirst("(.{0,199}[^-.]).*", "$1")
            + "."
            + Long.toHexString(ChronoUnit.MICROS.between(Instant.EPOCH, now));
    var event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace(about.namespace())
            .withName(name)
            .endMetadata()
            .withNewInvolvedObject()
            .withApiVersion(about.reference().getApiVersion())
            .withKind(about.reference().getKind())
            .withNamespace(about.namespace())
            .withName(about.name())
            .withUid(about.uid())
            .endInvolvedObject()
            .withType(type)
            .withReason(reason)
            .withMessage(line)
            .withNewSource(ClusterLabels.OPERATOR, null)
            .withFirstTimestamp(time)
            .withLastTimestamp(time)
            .withCount(1);
    try {
      kube.create(event.build());
    } catch (KubernetesClientException e) {
      // A namespace that is being deleted takes no Events.
      LOG.logf(
          e.getCode() == 403 ? Logger.Level.DEBUG : Logger.Level.WARN,
          "%s: an Event was not stored: %s",
          about,
          KubeErrors.causeOf(e));
    }
  }
}
