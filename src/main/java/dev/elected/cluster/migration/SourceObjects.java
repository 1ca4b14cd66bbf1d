package dev.elected.cluster.migration;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.cluster.MigrateFrom;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.resources.StatefulSets;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The old cluster's objects, as they were read when the pass began.
 *
 * @param podNames those that it has or had, lowest ordinal first
 * @param services those of {@code serviceRefs} that exist
 */
record SourceObjects(
    MigrateFrom from,
    Optional<StatefulSet> set,
    List<String> podNames,
    Map<String, Pod> pods,
    List<Service> services) {

  static SourceObjects read(KubeReader kube, MigrateFrom from, Ledger ledger) {
    String name = from.statefulSetRef().name();
    Optional<StatefulSet> set =
        kube.get(StatefulSet.class, name).filter(found -> !found.isMarkedForDeletion());
    List<String> podNames =
        ledger
            .migration()
            .filter(Migration::isCommitted)
            .map(known -> known.oldMembers().stream().map(OldMember::podName).toList())
            .orElseGet(() -> set.map(SourceObjects::podNamesOf).orElse(List.of()));
    Map<String, Pod> pods = new TreeMap<>();
    if (ledger.isMigrating() || set.filter(found -> !isEmpty(found)).isPresent()) {
      podNames.forEach(
          pod ->
              kube.get(Pod.class, pod)
                  .filter(
                      found ->
                          found.getMetadata().getOwnerReferences().stream()
                              .allMatch(owner -> owner.getName().equals(name)))
                  .ifPresent(found -> pods.put(pod, found)));
    }
    List<Service> services =
        from.serviceRefs().stream()
            .distinct()
            .flatMap(named -> kube.get(Service.class, named.name()).stream())
            .toList();
    return new SourceObjects(from, set, podNames, pods, services);
  }

  private static List<String> podNamesOf(StatefulSet set) {
    int start =
        set.getSpec().getOrdinals() == null
            ? 0
            : requireNonNullElse(set.getSpec().getOrdinals().getStart(), 0);
    return IntStream.range(start, start + Math.min(set.getSpec().getReplicas(), MemberId.HIGHEST))
        .mapToObj(ordinal -> Inventory.nameOf(set) + "-" + ordinal)
        .toList();
  }

  /** Whether it neither has nor wants a pod. */
  static boolean isEmpty(StatefulSet set) {
    return set.getSpec().getReplicas() == 0
        && StatefulSets.isInForce(set)
        && set.getStatus().getReplicas() == 0;
  }

  String name() {
    return from.statefulSetRef().name();
  }

  /** The headless Service under which the pods have their names, if it is to be kept. */
  Optional<Service> governing() {
    return services.stream()
        .filter(service -> "None".equals(service.getSpec().getClusterIP()))
        .filter(
            service ->
                set.map(found -> Inventory.nameOf(service).equals(found.getSpec().getServiceName()))
                    .orElseGet(() -> KeptServices.namesPods(service)))
        .findFirst();
  }

  /** The ports that its containers declare. */
  List<ContainerPort> containerPorts() {
    return set.stream()
        .flatMap(found -> found.getSpec().getTemplate().getSpec().getContainers().stream())
        .flatMap(container -> container.getPorts().stream())
        .toList();
  }

  /** The port on an old pod to which that one leads. */
  Optional<Integer> targetOf(ServicePort port) {
    return numberOf(requireNonNullElse(port.getTargetPort(), new IntOrString(port.getPort())));
  }

  Optional<Integer> numberOf(IntOrString target) {
    return Optional.ofNullable(target.getIntVal())
        .or(
            () ->
                containerPorts().stream()
                    .filter(declared -> target.getStrVal().equals(declared.getName()))
                    .map(ContainerPort::getContainerPort)
                    .findFirst());
  }
}
