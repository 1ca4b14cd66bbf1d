package dev.elected.backup;

import dev.elected.api.BackupStatus;
import dev.elected.api.ClusterLabels;
import dev.elected.api.Conditions;
import dev.elected.api.ElectedBackup;
import dev.elected.api.ElectedCluster;
import dev.elected.election.Leadership;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * The API server, within one namespace. Every write is checked against the operator's term first.
 */
record Kube(KubernetesClient client, String namespace, Leadership leadership) {
  private static final Logger LOG = Logger.getLogger(Kube.class);

  <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
    return Optional.ofNullable(client.resources(type).inNamespace(namespace).withName(name).get());
  }

  <T extends HasMetadata> List<T> list(Class<T> type, Map<String, String> labels) {
    return client.resources(type).inNamespace(namespace).withLabels(labels).list().getItems();
  }

  /** Whether the cluster is among those that a release with this label selector manages. */
  boolean selects(String selector, ElectedCluster cluster) {
    return selector.isEmpty()
        || !client
            .resources(ElectedCluster.class)
            .inNamespace(namespace)
            .withLabelSelector(selector)
            .withField("metadata.name", cluster.getMetadata().getName())
            .list()
            .getItems()
            .isEmpty();
  }

  void create(HasMetadata object) {
    leadership.check();
    client.resource(object).create();
  }

  /** Only if it differs, and only over the version that was read. */
  void publish(ElectedBackup backup, BackupStatus status) {
    if (!status.equals(backup.getStatus())) {
      leadership.check();
      backup.setStatus(status);
      backup.setMetadata(client.resource(backup).updateStatus().getMetadata());
    }
  }

  /** Deletes this very object, and in time what it owns. */
  void delete(HasMetadata object) {
    leadership.check();
    client.raw(
        "/apis/%s/namespaces/%s/%s/%s"
            .formatted(
                object.getApiVersion(),
                namespace,
                object.getPlural(),
                object.getMetadata().getName()),
        "DELETE",
        new DeleteOptionsBuilder()
            .withPropagationPolicy("Background")
            .withNewPreconditions(null, object.getMetadata().getUid())
            .build());
  }

  /** Writes an Event, and a line to the log. */
  void tell(HasMetadata about, String type, String reason, String message) {
    String name = about.getMetadata().getName();
    String line = Conditions.oneLine(message);
    LOG.infof("%s/%s %s: %s", namespace, name, reason, line);
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    var event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withGenerateName(name + "-")
            .endMetadata()
            .withNewInvolvedObject()
            .withApiVersion(about.getApiVersion())
            .withKind(about.getKind())
            .withNamespace(namespace)
            .withName(name)
            .withUid(about.getMetadata().getUid())
            .endInvolvedObject()
            .withType(type)
            .withReason(reason)
            .withMessage(line)
            .withNewSource(ClusterLabels.OPERATOR, null)
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(1);
    try {
      create(event.build());
    } catch (KubernetesClientException e) {
      LOG.debugf("%s/%s: an Event was not stored: %s", namespace, name, causeOf(e));
    }
  }

  static String causeOf(KubernetesClientException failure) {
    var status = failure.getStatus();
    return String.valueOf(
        status != null && status.getMessage() != null ? status.getMessage() : failure.getMessage());
  }
}
