package dev.elected.cluster.resources;

import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.engine.Engine;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps the one name that the clients of a cluster of one have in service, while that member is
 * being rebuilt. Its Service then sends clients to the spare, and peers to its own new pod.
 *
 * <p>A Service sends a named port only to the pods that have that name. So each of the two pods is
 * made with names of its own for its ports.
 */
record StandIn(ClusterSnapshot snapshot, Ledger ledger) {
  /** None where clients and peers share a port. */
  List<ContainerPort> portsFor(MemberId id) {
    Engine engine = snapshot.engine();
    if (snapshot.spec().replicas() > 1
        || ledger.spare().isEmpty()
        || !engine.ports().containsKey("peer")) {
      return List.of();
    }
    boolean spare = ledger.spare().get().id().equals(id);
    return Stream.of(engine.ports(), engine.interimPorts())
        .flatMap(ports -> ports.entrySet().stream())
        .filter(port -> !port.getKey().equals("metrics") && port.getKey().equals("client") == spare)
        .map(
            port ->
                new ContainerPortBuilder()
                    .withName(name(id, port.getValue()))
                    .withContainerPort(port.getValue())
                    .build())
        .toList();
  }

  /** The member's Service, split between the two pods for as long as that is called for. */
  Service route(MemberId id, Service own) {
    MemberId spare = ledger.spare().filter(MemberState::votes).map(MemberState::id).orElse(null);
    if (spare == null || !id.equals(ledger.firstId()) || !hasItsNames(spare) || !isAway(id)) {
      return own;
    }
    own.getSpec().getSelector().remove(ClusterNames.POD_NAME);
    for (ServicePort port : own.getSpec().getPorts()) {
      port.setTargetPort(
          new IntOrString(name(port.getName().equals("client") ? spare : id, port.getPort())));
    }
    return own;
  }

  /** A joiner whose pod lacks the names must be reached all the same. */
  private boolean isAway(MemberId id) {
    return ledger
        .stateOf(id)
        .map(
            state ->
                !state.mayStart()
                    || (state.phase() == MemberState.Phase.JOINING
                        && (hasItsNames(id)
                            || snapshot
                                .inventory()
                                .pod(id)
                                .filter(
                                    pod -> !pod.getMetadata().getUid().equals(state.oldPodUid()))
                                .isEmpty())))
        .orElse(true);
  }

  private boolean hasItsNames(MemberId id) {
    return snapshot.inventory().pod(id).stream()
        .flatMap(pod -> pod.getSpec().getContainers().stream())
        .flatMap(container -> container.getPorts().stream())
        .anyMatch(port -> name(id, port.getContainerPort()).equals(port.getName()));
  }

  private static String name(MemberId id, int port) {
    return "m" + id + "-" + port;
  }
}
