package dev.elected.kube.template;

import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;

/** What every pod of ours has, so that it passes the restricted pod security level. */
public final class RestrictedPods {
  private static final long USER = 1000;

  private RestrictedPods() {}

  /** With no service account token. */
  public static PodSpecBuilder spec() {
    return new PodSpecBuilder()
        .withEnableServiceLinks(false)
        .withAutomountServiceAccountToken(false)
        .addToNodeSelector("kubernetes.io/os", "linux")
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        .withRunAsUser(USER)
        .withRunAsGroup(USER)
        .withFsGroup(USER)
        .withFsGroupChangePolicy("OnRootMismatch")
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .endSecurityContext();
  }

  /** For a platform that gives each namespace its own IDs, as OpenShift does. */
  public static PodSpecBuilder specWithoutUser() {
    return spec()
        .editSecurityContext()
        .withRunAsUser(null)
        .withRunAsGroup(null)
        .withFsGroup(null)
        .endSecurityContext();
  }

  public static SecurityContext container() {
    return new SecurityContextBuilder()
        .withAllowPrivilegeEscalation(false)
        .withReadOnlyRootFilesystem(true)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .build();
  }
}
