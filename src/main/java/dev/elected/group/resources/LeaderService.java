package dev.elected.group.resources;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Reason;
import dev.elected.api.group.ElectedGroupSpec.Port;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.RoleLabels;
import dev.elected.group.model.Problem;
import dev.elected.kube.Kube;
import dev.elected.kube.OwnedObjects;
import dev.elected.kube.ResourceId;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** The Service NAME-leader, which follows the leader's label. */
public final class LeaderService {
  private final Kube kube;
  private final Function<ResourceId, Optional<Service>> cache;
  private List<Object> ensured = List.of();

  public LeaderService(Kube kube, Function<ResourceId, Optional<Service>> cache) {
    this.kube = kube;
    this.cache = cache;
  }

  /** It makes no request while the spec and the Service are those that were found to agree. */
  public Optional<Problem> ensure(Group group) {
    Optional<String> version =
        cache
            .apply(new ResourceId(group.namespace(), name()))
            .map(cached -> cached.getMetadata().getResourceVersion());
    List<Object> now = List.of(version, ports(group), group.needsReady());
    if (version.isPresent() && now.equals(ensured)) {
      return Optional.empty();
    }
    Optional<Problem> problem = write(group);
    ensured = problem.isEmpty() ? now : List.of();
    return problem;
  }

  private Optional<Problem> write(Group group) {
    Optional<Problem> problem = merge(group);
    // Only a headless Service can do without ports, and being headless cannot be edited.
    Optional<Service> wrongKind =
        problem
            .flatMap(unused -> kube.get(Service.class, name()))
            .filter(
                live ->
                    kube.owner().owns(live)
                        && isHeadless(live.getSpec()) != ports(group).isEmpty());
    wrongKind.ifPresent(kube::delete);
    return wrongKind.isPresent() ? merge(group) : problem;
  }

  private Optional<Problem> merge(Group group) {
    return Problem.of(
        Reason.SERVICE_REFUSED,
        () -> OwnedObjects.merge(kube, new Service(), name(), service -> shape(service, group)));
  }

  private String name() {
    return kube.owner().name() + "-leader";
  }

  private static List<Port> ports(Group group) {
    return requireNonNullElse(group.spec().ports(), List.of());
  }

  private static boolean isHeadless(ServiceSpec spec) {
    return "None".equals(spec.getClusterIP());
  }

  private static void shape(Service service, Group group) {
    ServiceSpec spec = requireNonNullElse(service.getSpec(), new ServiceSpec());
    service.setSpec(spec);
    spec.setSelector(Map.of(RoleLabels.roleLabel(group.name()), RoleLabels.LEADER));
    spec.setPublishNotReadyAddresses(group.needsReady() ? null : true);
    spec.setPorts(ports(group).stream().map(port -> servicePort(port, spec.getPorts())).toList());
    if (ports(group).isEmpty()) {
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
