package dev.elected.group;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.ElectedGroupSpec.Port;
import dev.elected.api.Reason;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.RoleLabels;
import dev.elected.kube.Kube;
import dev.elected.kube.OwnedObjects;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The Service NAME-leader, which follows the leader's label. */
record LeaderService(Kube kube, Group group) {
  Optional<Problem> ensure() {
    Optional<Problem> problem = merge();
    // Only a headless Service can do without ports, and being headless cannot be edited.
    Optional<Service> wrongKind =
        problem
            .flatMap(unused -> kube.get(Service.class, name()))
            .filter(
                live -> kube.owner().owns(live) && isHeadless(live.getSpec()) != ports().isEmpty());
    wrongKind.ifPresent(kube::delete);
    return wrongKind.isPresent() ? merge() : problem;
  }

  private Optional<Problem> merge() {
    return Problem.of(
        Reason.SERVICE_REFUSED, () -> OwnedObjects.merge(kube, new Service(), name(), this::shape));
  }

  private String name() {
    return group.name() + "-leader";
  }

  private List<Port> ports() {
    return requireNonNullElse(group.spec().ports(), List.of());
  }

  private static boolean isHeadless(ServiceSpec spec) {
    return "None".equals(spec.getClusterIP());
  }

  private void shape(Service service) {
    ServiceSpec spec = requireNonNullElse(service.getSpec(), new ServiceSpec());
    service.setSpec(spec);
    spec.setSelector(Map.of(RoleLabels.roleLabel(group.name()), RoleLabels.LEADER));
    spec.setPublishNotReadyAddresses(group.needsReady() ? null : true);
    spec.setPorts(ports().stream().map(port -> servicePort(port, spec.getPorts())).toList());
    if (ports().isEmpty()) {
      spec.setClusterIP("None");
    } else if (isHeadless(spec)) {
      spec.setClusterIP(null);
      spec.setClusterIPs(List.of());
    }
  }

  /** A user may have made the Service a NodePort, whose numbers then stay. */
  private static ServicePort servicePort(Port port, List<ServicePort> before) {
    Optional<ServicePort> old =
        before.stream().filter(other -> Objects.equals(other.getName(), port.name())).findFirst();
    return new ServicePortBuilder()
        .withName(port.name())
        .withPort(port.port())
        .withProtocol(port.protocol())
        .withTargetPort(requireNonNullElse(port.targetPort(), new IntOrString(port.port())))
        .withNodePort(old.map(ServicePort::getNodePort).orElse(null))
        .build();
  }
}
