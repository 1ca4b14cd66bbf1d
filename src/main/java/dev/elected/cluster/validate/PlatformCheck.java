package dev.elected.cluster.validate;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.backup.pods.HelperTemplate;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Revision;
import dev.elected.cluster.resources.PodAdmission;
import dev.elected.cluster.resources.PodTemplates;
import dev.elected.cluster.resources.Services;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.Quotas;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks the API server, with dry runs, whether this platform takes what the spec would make. */
record PlatformCheck(ClusterSnapshot snapshot, ClusterRecord record, KubeReader kube) {

  /** The revision that it admits: that one, or else the same with the user left to the platform. */
  Revision admitted(Revision wanted) {
    checkService();
    var admission = new PodAdmission(snapshot, record, kube);
    Optional<String> rejection = lasting(admission.rejectionOf(wanted));
    if (rejection.isPresent() && (wanted.hasPlatformUser() || !admission.assignsUser(wanted))) {
      throw Refusal.invalid(rejection.get());
    }
    Revision admitted = rejection.isPresent() ? wanted.withPlatformUser(true) : wanted;
    if (snapshot.spec().helperPodTemplate() != null) {
      checkHelpers(admission, admitted);
    }
    return admitted;
  }

  private void checkHelpers(PodAdmission admission, Revision revision) {
    PodSpec member = PodTemplates.of(snapshot, record.with(revision), revision.name()).getSpec();
    var helpers = new HelperTemplate(snapshot.spec(), member, List.of(), kube);
    Map<String, String> labels = ClusterLabels.of(snapshot.names().name());
    Optional<String> rejection =
        lasting(admission.rejectionOf(helpers.trial(revision.image(), labels)));
    if (rejection.isPresent()) {
      throw Refusal.invalid("spec.helperPodTemplate was not accepted: " + rejection.get() + ".");
    }
  }

  private void checkService() {
    Service trial = Services.of(snapshot).client(snapshot.spec().service());
    if (!snapshot.engine().needsIpv4() && trial.getSpec().getLoadBalancerSourceRanges().isEmpty()) {
      return;
    }
    trial.getMetadata().setName(null);
    trial.getMetadata().setGenerateName("trial-");
    try {
      kube.dryRun(trial);
    } catch (KubernetesClientException e) {
      String cause = KubeErrors.causeOf(e).replaceFirst(".*? is invalid: ", "");
      if (!KubeErrors.rejected(e)) {
        throw e;
      } else if (cause.contains("spec.ipFamilies")) {
        throw Refusal.invalid(
            "%s speaks only IPv4, and this Kubernetes has only IPv6. Use a cluster with IPv4 or both."
                .formatted(snapshot.engine().name()));
      } else if (cause.contains("SourceRanges")) {
        throw Refusal.invalid("spec.service was not accepted: " + cause);
      }
    }
  }

  /** One pod more than the cluster will ever have may well exceed a quota. */
  private static Optional<String> lasting(Optional<String> rejection) {
    return rejection.filter(cause -> !Quotas.isExceeded(cause));
  }
}
