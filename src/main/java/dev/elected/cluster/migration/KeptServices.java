package dev.elected.cluster.migration;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.cluster.ClusterLabels;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.resources.Services;
import dev.elected.kube.OwnedObjects;
import dev.elected.kube.Owner;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.MigrationStage;
import dev.elected.support.CanonicalJson;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceBuilder;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Leads the old Services to the new members, from the cut-over on. Beside each stands an
 * EndpointSlice of ours, which counts whatever the Service's selector is. So both sides serve
 * meanwhile, and a {@code helm upgrade} that puts the selector back cuts no client off.
 *
 * <p>A kept Service says so itself, and is looked after until someone deletes it.
 */
record KeptServices(
    ClusterSnapshot snapshot,
    OwnedObjects objects,
    Ledger ledger,
    Migration migration,
    Optional<SourceObjects> source) {
  private static final String KEPT = "elected.dev/kept";
  private static final String POD_NAMES = "pod-names";

  private static final String MIGRATION = "elected.dev/migration";

  /** How many pods' names the operator gives out, and since when. */
  private static final String ROUTED = "elected.dev/routed";

  /** CoreDNS keeps an address for 30 s, and a JVM for 30 s more. */
  private static final Duration DNS_CACHES = Duration.ofSeconds(60);

  private static final Map<String, String> OUR_SLICES =
      Map.of(ClusterLabels.SLICE_MANAGER, ClusterLabels.OPERATOR);

  private static final Map<String, String> NOT_TO_BE_PRUNED =
      Map.of(
          "helm.sh/resource-policy", "keep",
          "argocd.argoproj.io/sync-options", "Prune=false,Delete=false",
          "kustomize.toolkit.fluxcd.io/prune", "disabled");

  static boolean namesPods(Service service) {
    return POD_NAMES.equals(service.getMetadata().getAnnotations().get(KEPT));
  }

  /** The old members reach each other through these, so they outlast the resource until the end. */
  static ObjectMeta meta(Owner owner, String name, Ledger ledger) {
    return ledger.isMigrating()
        ? owner.meta(name).edit().withOwnerReferences(List.of()).build()
        : owner.meta(name);
  }

  static List<Pod> readyVoters(ClusterSnapshot snapshot, Ledger ledger) {
    return ledger.ids(state -> state.runsHere() && state.votes()).stream()
        .flatMap(id -> snapshot.inventory().pod(id).stream())
        .filter(pod -> Readiness.isPodReady(pod) && !pod.isMarkedForDeletion())
        .filter(pod -> !"false".equals(pod.getMetadata().getLabels().get(ClusterNames.IN_SERVICE)))
        .toList();
  }

  private static Stream<Service> cached(ClusterSnapshot snapshot, OwnedObjects objects) {
    return objects.cached(Service.class).stream()
        .filter(service -> service.getMetadata().getAnnotations().containsKey(KEPT))
        .filter(
            service ->
                snapshot
                    .names()
                    .name()
                    .equals(service.getMetadata().getLabels().get(ClusterLabels.CLUSTER)));
  }

  /** That of an earlier cluster of this name, which left its Services. */
  static Optional<Migration> migrationIn(ClusterSnapshot snapshot, OwnedObjects objects) {
    return cached(snapshot, objects)
        .flatMap(
            service -> Stream.ofNullable(service.getMetadata().getAnnotations().get(MIGRATION)))
        .findFirst()
        .map(text -> CanonicalJson.MAPPER.convertValue(Json.parse(text), Migration.class));
  }

  private List<Service> services() {
    Map<String, Service> byName = new TreeMap<>();
    cached(snapshot, objects).forEach(service -> byName.put(Inventory.nameOf(service), service));
    source.ifPresent(
        named ->
            named.services().forEach(service -> byName.put(Inventory.nameOf(service), service)));
    return byName.values().stream().filter(service -> !service.isMarkedForDeletion()).toList();
  }

  private boolean governs(Service service) {
    return namesPods(service)
        || source.flatMap(SourceObjects::governing).equals(Optional.of(service));
  }

  private PodNames podNames() {
    return new PodNames(snapshot, objects, ledger, migration);
  }

  boolean namesAreSettled() {
    String count = podNames().routed().size() + " since ";
    return podNames().routed().isEmpty()
        || services().stream()
            .filter(this::governs)
            .map(service -> service.getMetadata().getAnnotations().getOrDefault(ROUTED, ""))
            .allMatch(
                routed ->
                    routed.startsWith(count)
                        && Instant.parse(routed.substring(count.length()))
                            .plus(DNS_CACHES)
                            .isBefore(snapshot.now()));
  }

  boolean areInForce() {
    return services().stream().allMatch(service -> service.equals(shaped(service)));
  }

  /** Returns them as they are stored. */
  List<Service> apply() {
    List<Service> stored = new ArrayList<>();
    Set<String> slices = new HashSet<>();
    boolean mayBeReverted = ledger.isMigrating() || source.flatMap(SourceObjects::set).isPresent();
    for (Service service : services()) {
      if (governs(service)) {
        List<Integer> declared =
            source.stream()
                .flatMap(named -> named.containerPorts().stream())
                .map(ContainerPort::getContainerPort)
                .toList();
        slices.add(applySlice(service, podNames().apply(declared)));
      } else if (mayBeReverted) {
        slices.add(applySlice(service, voterEndpoints()));
      }
      Service next = shaped(service);
      stored.add(next.equals(service) ? service : objects.kube().updateNamed(next));
    }
    // While the spec names them, one that is missing is about to be put back.
    if (source.isEmpty()
        || stored.size() >= source.get().from().serviceRefs().stream().distinct().count()) {
      deleteOthers(slices, stored);
    }
    return stored;
  }

  private void deleteOthers(Set<String> slices, List<Service> kept) {
    Map<String, String> labels = snapshot.names().labels();
    labels.putAll(OUR_SLICES);
    objects.kube().list(EndpointSlice.class, labels).stream()
        .filter(slice -> !slices.contains(Inventory.nameOf(slice)))
        .forEach(objects.kube()::delete);
    if (kept.stream().noneMatch(KeptServices::namesPods)) {
      podNames().delete();
    }
  }

  private List<Endpoint> voterEndpoints() {
    return readyVoters(snapshot, ledger).stream()
        .map(
            pod ->
                new EndpointBuilder()
                    .withAddresses(pod.getStatus().getPodIP())
                    .withNodeName(pod.getSpec().getNodeName())
                    .withNewTargetRef()
                    .withKind("Pod")
                    .withNamespace(snapshot.names().namespace())
                    .withName(Inventory.nameOf(pod))
                    .endTargetRef()
                    .build())
        .toList();
  }

  private String applySlice(Service service, List<Endpoint> endpoints) {
    String name = snapshot.names().name() + "-" + Inventory.nameOf(service);
    var slice =
        new EndpointSliceBuilder()
            .withNewMetadataLike(meta(snapshot.owner(), name, ledger))
            .addToLabels(OUR_SLICES)
            .addToLabels("kubernetes.io/service-name", Inventory.nameOf(service))
            .endMetadata()
            .withAddressType(service.getSpec().getIpFamilies().get(0));
    endpoints.forEach(
        endpoint ->
            slice.addNewEndpointLike(endpoint).withNewConditions(true, true, false).endEndpoint());
    for (ServicePort port : service.getSpec().getPorts()) {
      if (governs(service) || isForClients(port)) {
        slice
            .addNewPort()
            .withName(requireNonNullElse(port.getName(), ""))
            .withPort(governs(service) ? port.getPort() : snapshot.engine().clientPort())
            .endPort();
      }
    }
    objects.apply(EndpointSlice.class, slice.build());
    return name;
  }

  private boolean isForClients(ServicePort port) {
    List<Integer> clientPorts = migration.clientPorts();
    return new IntOrString(snapshot.engine().clientPort()).equals(port.getTargetPort())
        || clientPorts.contains(
            source.flatMap(named -> named.targetOf(port)).orElse(port.getPort()));
  }

  /**
   * An old pod stays an endpoint for a while after it has stopped, and costs a client that tries it
   * a second. So the old side gets no new connection once either of two new members can be lost.
   */
  private boolean newMembersSuffice() {
    return readyVoters(snapshot, ledger).size() >= 2
        || ledger.ids(state -> !state.runsHere() && state.votes()).isEmpty();
  }

  /** Helm leaves an object alone that is labelled as another's. */
  private Service shaped(Service service) {
    boolean governs = governs(service);
    Service next =
        service
            .edit()
            .editMetadata()
            .withOwnerReferences(List.of())
            .addToLabels(snapshot.names().labels())
            .addToAnnotations(NOT_TO_BE_PRUNED)
            .addToAnnotations(
                MIGRATION,
                CanonicalJson.write(migration.withStage(MigrationStage.COMPLETE).withOwnerUid("")))
            .addToAnnotations(KEPT, governs ? POD_NAMES : "clients")
            .endMetadata()
            .build();
    String count = podNames().routed().size() + " since ";
    Map<String, String> annotations = next.getMetadata().getAnnotations();
    if (governs && !annotations.getOrDefault(ROUTED, "").startsWith(count)) {
      annotations.put(ROUTED, count + snapshot.now());
    }
    if (governs && podNames().routed().equals(migration.oldMembers())) {
      // With no selector at all, Kubernetes would keep the last endpoints that it made.
      next.getSpec().setSelector(Map.of(KEPT, "nothing"));
    } else if (!governs && newMembersSuffice()) {
      next.getSpec().setSelector(Services.of(snapshot).selector());
      next.getSpec().setPublishNotReadyAddresses(null);
      next.getSpec().getPorts().stream()
          .filter(this::isForClients)
          .forEach(port -> port.setTargetPort(new IntOrString(snapshot.engine().clientPort())));
    }
    return next;
  }
}
