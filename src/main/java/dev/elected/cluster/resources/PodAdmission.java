package dev.elected.cluster.resources;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Revision;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.Quotas;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** A pod that is never made has no status to say why, so the API server is asked directly. */
public record PodAdmission(ClusterSnapshot snapshot, ClusterRecord record, KubeReader kube) {

  /** Why a member's pod of that revision would be turned down. Throws if that cannot be told. */
  public Optional<String> rejectionOf(Revision revision) {
    return rejectionOf(trialPod(revision))
        .map(cause -> "Kubernetes does not accept the members' pod: " + cause + ".");
  }

  /** Why a pod of that template would be turned down, if the cluster's StatefulSet made it. */
  public Optional<String> rejectionOf(PodTemplateSpec template) {
    try {
      dryRun(template);
      return Optional.empty();
    } catch (KubernetesClientException e) {
      if (!KubeErrors.rejected(e)) {
        throw e;
      }
      // The random name would change status at every try.
      return Optional.of(
          KubeErrors.causeOf(e)
              .replaceAll("\"[a-z0-9-]+-[a-z0-9]{5}\" is ", "is ")
              .replace("pods is ", ""));
    }
  }

  /** Whether a pod that names no user is admitted, and is given one. */
  public boolean assignsUser(Revision revision) {
    try {
      JsonNode pod = dryRun(trialPod(revision.withPlatformUser(true))).path("spec");
      return Stream.concat(
              Stream.of(pod),
              pod.path("containers")
                  .valueStream()
                  .filter(one -> one.path("name").asText().equals(snapshot.engine().name())))
          .anyMatch(part -> part.at("/securityContext/runAsUser").asLong() > 0);
    } catch (KubernetesClientException e) {
      if (!KubeErrors.rejected(e)) {
        throw e;
      }
      return false;
    }
  }

  private PodTemplateSpec trialPod(Revision revision) {
    return PodTemplates.of(snapshot, record.with(revision), revision.name())
        .edit()
        .editSpec()
        .addAllToVolumes(
            PodTemplates.claims(
                snapshot.names(),
                record.ledger().logDisks().inTemplate(),
                record.ledger().firstId()))
        .endSpec()
        .build();
  }

  /** It has an owner, as the real pods do, since some policies refuse a pod without one. */
  private JsonNode dryRun(PodTemplateSpec template) {
    ClusterNames names = snapshot.names();
    return kube.dryRun(
        new PodBuilder()
            .withNewMetadataLike(template.getMetadata())
            .withGenerateName(names.name() + "-")
            .addNewOwnerReference()
            .withApiVersion("apps/v1")
            .withKind("StatefulSet")
            .withName(names.name())
            .withUid(UUID.randomUUID().toString())
            .withController(true)
            .endOwnerReference()
            .endMetadata()
            .withSpec(template.getSpec())
            .build());
  }

  /**
   * Whether a revision that was rejected deserves another try. The trial pod is one more than the
   * cluster needs, so a quota that has changed counts even if that pod still exceeds it.
   */
  public boolean mayNowAdmit(Revision revision, String rejection) {
    return rejectionOf(revision).map(latest -> Quotas.limitChanged(rejection, latest)).orElse(true);
  }
}
