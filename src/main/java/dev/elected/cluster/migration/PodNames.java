package dev.elected.cluster.migration;

import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.resources.Services;
import dev.elected.kube.OwnedObjects;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Keeps the old pods' DNS names working. Each leads to a Service of ours, which selects the old pod
 * while that votes, and new members from then on. So a name's address changes once, while both the
 * old and the new address work, and no cache ever holds a dead one.
 */
record PodNames(
    ClusterSnapshot snapshot, OwnedObjects objects, Ledger ledger, Migration migration) {
  private static final String ALIAS = "elected.dev/old-pod";

  /** No container has a port of that name, so a connection is refused at once. */
  private static final IntOrString NOWHERE = new IntOrString("removed");

  private boolean votes(OldMember old) {
    return ledger.isMigrating()
        && ledger.stateOf(old.id()).filter(state -> !state.runsHere() && state.votes()).isPresent();
  }

  /** Those whose names the operator gives out. The rest still have their own. */
  List<OldMember> routed() {
    return migration.oldMembers().stream()
        .filter(old -> migration.namesMoveFirst() || !votes(old))
        .toList();
  }

  /** Returns the headless Service's endpoints. */
  List<Endpoint> apply(List<Integer> otherPorts) {
    List<Endpoint> endpoints = new ArrayList<>();
    for (OldMember old : migration.oldMembers()) {
      String address =
          objects.apply(Service.class, alias(old, otherPorts)).getSpec().getClusterIP();
      if (routed().contains(old)) {
        endpoints.add(
            new EndpointBuilder().withAddresses(address).withHostname(old.podName()).build());
      }
    }
    return endpoints;
  }

  void delete() {
    migration.oldMembers().forEach(old -> objects.delete(Service.class, nameOf(old)));
  }

  private String nameOf(OldMember old) {
    return snapshot.names().name()
        + "-old"
        + old.podName().substring(old.podName().lastIndexOf('-'));
  }

  private Service alias(OldMember old, List<Integer> otherPorts) {
    boolean own = votes(old);
    var spec =
        new ServiceBuilder()
            .withNewMetadataLike(KeptServices.meta(snapshot.owner(), nameOf(old), ledger))
            .addToAnnotations(ALIAS, old.podName())
            .endMetadata()
            .withNewSpec()
            .withSelector(own ? Map.of(ClusterNames.POD_NAME, old.podName()) : successors(old))
            .withPublishNotReadyAddresses(own);
    SortedMap<Integer, IntOrString> targets = new TreeMap<>();
    Stream.concat(migration.peerPorts().stream(), own ? otherPorts.stream() : Stream.of())
        .forEach(port -> targets.put(port, own ? new IntOrString(port) : NOWHERE));
    migration
        .clientPorts()
        .forEach(
            port ->
                targets.put(port, new IntOrString(own ? port : snapshot.engine().clientPort())));
    targets.forEach(
        (port, target) ->
            spec.addNewPort()
                .withName("tcp-" + port)
                .withPort(port)
                .withTargetPort(target)
                .endPort());
    return spec.endSpec().build();
  }

  /** One voter while there are learners, since a learner's pod may be Ready. */
  private Map<String, String> successors(OldMember old) {
    Map<String, String> selector = new TreeMap<>(Services.of(snapshot).selector());
    List<MemberId> voters =
        KeptServices.readyVoters(snapshot, ledger).stream()
            .flatMap(pod -> Inventory.idOf(pod).stream())
            .toList();
    if (ledger.isMigrating() && !voters.isEmpty()) {
      MemberId one = voters.get(migration.oldMembers().indexOf(old) % voters.size());
      selector.put(ClusterNames.POD_NAME, snapshot.names().member(one));
    }
    return selector;
  }
}
