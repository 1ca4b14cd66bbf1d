package dev.elected.cluster.resources;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.ClusterLabels;
import dev.elected.api.NetworkAccess;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.Engine;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeerBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Members may reach each other on any port, and others only on those that are not between members.
 */
record NetworkPolicies(ClusterNames names, Engine engine, String operatorNamespace) {
  private static final Set<String> OPEN = Set.of("client", "metrics");

  /** The ports that a user's sidecars declare in the template stay open. */
  NetworkPolicy policy(NetworkAccess access, PodTemplateSpec template) {
    List<NetworkPolicyPort> open =
        Stream.concat(
                template.getSpec().getContainers().stream(),
                template.getSpec().getInitContainers().stream())
            .flatMap(container -> container.getPorts().stream())
            .filter(port -> isOpen(port.getContainerPort()))
            .map(
                port ->
                    new NetworkPolicyPort(
                        null,
                        new IntOrString(port.getContainerPort()),
                        requireNonNullElse(port.getProtocol(), "TCP")))
            .toList();
    return new NetworkPolicyBuilder()
        .withMetadata(names.owner().meta(names.policy()))
        .withNewSpec()
        .withPodSelector(selector(names.labels()))
        .withPolicyTypes("Ingress")
        .addNewIngress()
        .withFrom(pods(names.labels(), null))
        .endIngress()
        .addNewIngress()
        .withPorts(open)
        .withFrom(clients(access))
        .endIngress()
        .endSpec()
        .build();
  }

  private boolean isOpen(int number) {
    return Stream.of(engine.ports(), engine.interimPorts())
        .flatMap(ports -> ports.entrySet().stream())
        .noneMatch(port -> port.getValue() == number && !OPEN.contains(port.getKey()));
  }

  /** An empty list stands for anyone. */
  private List<NetworkPolicyPeer> clients(NetworkAccess access) {
    if (access.clients() == null) {
      return List.of();
    }
    Stream<NetworkPolicyPeer> own =
        Stream.of(
            pods(
                Map.of("app.kubernetes.io/name", ClusterLabels.OPERATOR),
                Map.of("kubernetes.io/metadata.name", operatorNamespace)),
            pods(Map.of(ClusterLabels.HELPER_OF, names.name()), null));
    return Stream.concat(own, access.clients().stream().map(NetworkPolicies::peer)).toList();
  }

  private static NetworkPolicyPeer peer(NetworkAccess.Client client) {
    return client.cidr() == null
        ? pods(Revision.orNone(client.podLabels()), client.namespaceLabels())
        : new NetworkPolicyPeerBuilder()
            .withNewIpBlock()
            .withCidr(client.cidr())
            .endIpBlock()
            .build();
  }

  private static NetworkPolicyPeer pods(
      Map<String, String> labels, @Nullable Map<String, String> namespaceLabels) {
    return new NetworkPolicyPeerBuilder()
        .withPodSelector(selector(labels))
        .withNamespaceSelector(namespaceLabels == null ? null : selector(namespaceLabels))
        .build();
  }

  private static LabelSelector selector(Map<String, String> labels) {
    return new LabelSelectorBuilder().withMatchLabels(labels).build();
  }
}
