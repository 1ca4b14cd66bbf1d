package dev.elected.cluster.resources;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.Engine;
import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Services of a cluster.
 *
 * @param selector what a pod must have to get any of their connections
 */
public record Services(ClusterNames names, Engine engine, Map<String, String> selector) {

  /** A pod that lacks the label would be cut off, so it is not selected by until all have it. */
  public static Services of(ClusterSnapshot snapshot) {
    Map<String, String> selector = snapshot.names().labels();
    if (snapshot.pods().stream()
        .allMatch(pod -> pod.getMetadata().getLabels().containsKey(ClusterNames.IN_SERVICE))) {
      selector.put(ClusterNames.IN_SERVICE, "true");
    }
    return new Services(snapshot.names(), snapshot.engine(), selector);
  }

  /** Peers use this and not the pod's own record, which goes stale whenever the pod moves. */
  Service member(MemberId id, TlsPhase tlsPhase) {
    SortedMap<String, Integer> ports = new TreeMap<>(engine.ports());
    if (tlsPhase.underWay()) {
      ports.putAll(engine.interimPorts());
    }
    return service(names.member(id), ports)
        .editSpec()
        .addToSelector(ClusterNames.POD_NAME, names.member(id))
        .withPublishNotReadyAddresses(true)
        .endSpec()
        .build();
  }

  /** The label alone decides, since readiness lags an election by seconds. */
  Service leader() {
    return service(names.leader(), clientPort())
        .editSpec()
        .addToSelector(ClusterNames.ROLE, "leader")
        .withPublishNotReadyAddresses(true)
        .endSpec()
        .build();
  }

  /** It selects by no role, so it works while the operator is down. */
  public Service client(ClusterSpec.@Nullable ClientService given) {
    ServiceBuilder service = service(names.name(), clientPort());
    if (given == null) {
      return Exposure.noted(service.build());
    }
    Stream.concat(
            Revision.orNone(given.labels()).keySet().stream(),
            Revision.orNone(given.annotations()).keySet().stream())
        .filter(key -> key.startsWith("elected.dev/"))
        .forEach(
            key -> {
              throw Refusal.invalid(
                  "spec.service has the key " + key + ", which is the operator's. Remove it.");
            });
    return Exposure.noted(
        service
            .editMetadata()
            .addToLabels(Revision.orNone(given.labels()))
            .addToLabels(names.labels())
            .addToAnnotations(Revision.orNone(given.annotations()))
            .endMetadata()
            .editSpec()
            .withType(given.type())
            .withLoadBalancerSourceRanges(
                requireNonNullElse(given.loadBalancerSourceRanges(), List.<String>of()).stream()
                    .map(String::strip)
                    .toList())
            .withExternalTrafficPolicy(given.externalTrafficPolicy())
            .endSpec()
            .build());
  }

  private Map<String, Integer> clientPort() {
    return Map.of("client", engine.clientPort());
  }

  private ServiceBuilder service(String name, Map<String, Integer> ports) {
    var spec =
        new ServiceBuilder()
            .withMetadata(names.owner().meta(name))
            .withNewSpec()
            .addToSelector(selector);
    if (engine.needsIpv4()) {
      spec.withIpFamilies("IPv4");
    }
    // A client's mesh proxy would otherwise wait for more bytes than a four-letter word has.
    ports.forEach(
        (port, number) ->
            spec.addNewPort()
                .withName(port)
                .withPort(number)
                .withAppProtocol(port.equals("client") ? "tcp" : null)
                .endPort());
    return spec.endSpec();
  }
}
