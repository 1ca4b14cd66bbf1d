package dev.elected.cluster.resources;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.Auth;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.NetworkAccess;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.Revision;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.KubeReader;
import dev.elected.kube.LabelSelectors;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.OwnedObjects;
import dev.elected.quorum.Quotas;
import dev.elected.quorum.ledger.OldMember;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRuleBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeerBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Members may reach each other on any port, and others only on those that are not between members.
 */
public record NetworkPolicies(
    ClusterSnapshot snapshot, OwnedObjects objects, OperatorConfig config) {
  private static final String NAMESPACE = "kubernetes.io/metadata.name";

  /** Throws a {@link Refusal} if the API server would not take those clients. */
  public static void check(ClusterNames names, ClusterSpec spec, KubeReader kube) {
    NetworkAccess access = spec.networkPolicy();
    if (access != null && access.enabled() && access.clients() != null) {
      check(
          names,
          "spec.networkPolicy",
          access.clients().stream().map(NetworkPolicies::peer).toList(),
          kube);
    }
    userNamespaces(spec)
        .ifPresent(peer -> check(names, "spec.auth.userNamespaces", List.of(peer), kube));
  }

  private static void check(
      ClusterNames names, String field, List<NetworkPolicyPeer> peers, KubeReader kube) {
    NetworkPolicy trial = policy(names, List.of(rule(List.of(), peers)));
    trial.setMetadata(
        new ObjectMetaBuilder()
            .withGenerateName(names.name() + "-")
            .withLabels(names.labels())
            .build());
    try {
      kube.dryRun(trial);
    } catch (KubernetesClientException e) {
      // A quota may well have no room for a second policy.
      if (!KubeErrors.rejected(e)) {
        throw e;
      }
      if (!Quotas.isExceeded(KubeErrors.causeOf(e))) {
        throw Refusal.invalid(
            field
                + " was not accepted: "
                + KubeErrors.causeOf(e).replaceAll("\"[a-z0-9-]+-[a-z0-9]{5}\" is ", "is "));
      }
    }
  }

  /** Until clients are let in, it admits only the members, the operator and its Jobs. */
  void apply(
      ClusterSpec spec, PodTemplateSpec template, boolean letClientsIn, ClusterRecord record) {
    NetworkAccess access = requireNonNullElse(spec.networkPolicy(), NetworkAccess.DEFAULT);
    ClusterNames names = snapshot.names();
    if (!access.enabled()) {
      objects.delete(NetworkPolicy.class, names.policy());
      return;
    }
    List<NetworkPolicyPeer> admitted =
        new ArrayList<>(
            List.of(operator(config), pods(Map.of(ClusterLabels.HELPER_OF, names.name()), null)));
    boolean byDefault =
        access.clients() == null && memberLabels(template).noneMatch(isolatedByAnother("Ingress"));
    if (letClientsIn) {
      requireNonNullElse(access.clients(), List.<NetworkAccess.Client>of())
          .forEach(client -> admitted.add(peer(client)));
      admitted.addAll(byDefault ? List.of(pods(Map.of(), null)) : List.of());
    }
    List<NetworkPolicyPeer> peers = new ArrayList<>(List.of(members(names)));
    if (!record.ledger().oldMembers().isEmpty()) {
      peers.add(podsNamed(record.ledger().oldMembers().stream().map(OldMember::podName).toList()));
    }
    List<NetworkPolicyIngressRule> rules =
        new ArrayList<>(
            List.of(
                rule(List.of(), peers), rule(new ClientPorts(snapshot).of(template), admitted)));
    NetworkPolicyPort clientPort = ClientPorts.port(snapshot.engine().clientPort(), "TCP");
    userNamespaces(spec)
        .filter(unused -> letClientsIn && record.loginsInForce())
        .ifPresent(users -> rules.add(rule(List.of(clientPort), List.of(users))));
    config
        .monitoringNamespaces()
        .filter(unused -> byDefault)
        .ifPresent(
            namespaces ->
                rules.add(
                    rule(
                        List.of(
                            ClientPorts.port(
                                requireNonNull(snapshot.engine().ports().get("metrics")), "TCP")),
                        namespaces.stream()
                            .map(namespace -> pods(Map.of(), Map.of(NAMESPACE, namespace)))
                            .toList())));
    NetworkPolicy policy = policy(names, rules);
    if (memberLabels(template).allMatch(isolatedByAnother("Egress"))) {
      policy.getSpec().setPolicyTypes(List.of("Ingress", "Egress"));
      policy.getSpec().setEgress(toPeersAndDns(peers));
    }
    objects.apply(NetworkPolicy.class, policy);
  }

  /** The least with which members form a quorum. OpenShift's DNS listens on 5353. */
  private static List<NetworkPolicyEgressRule> toPeersAndDns(List<NetworkPolicyPeer> peers) {
    List<NetworkPolicyPort> dnsPorts =
        Stream.of(53, 5353)
            .flatMap(
                number ->
                    Stream.of("UDP", "TCP").map(protocol -> ClientPorts.port(number, protocol)))
            .toList();
    List<NetworkPolicyPeer> dns =
        List.of(
            pods(Map.of("k8s-app", "kube-dns"), Map.of(NAMESPACE, "kube-system")),
            pods(Map.of(), Map.of(NAMESPACE, "openshift-dns")));
    return List.of(
        new NetworkPolicyEgressRule(List.of(), peers), new NetworkPolicyEgressRule(dnsPorts, dns));
  }

  /** Policies add up, so any source that ours admitted would undo the other's denial. */
  private Predicate<Map<String, String>> isolatedByAnother(String direction) {
    return labels ->
        objects.cached(NetworkPolicy.class).stream()
            .filter(
                other ->
                    !Inventory.nameOf(other).equals(snapshot.names().policy())
                        && !snapshot.owner().owns(other))
            .map(NetworkPolicy::getSpec)
            .filter(other -> other.getPolicyTypes().contains(direction))
            .anyMatch(other -> LabelSelectors.selects(other.getPodSelector(), labels));
  }

  /** The labels of each member, and of the next. */
  private Stream<Map<String, String>> memberLabels(PodTemplateSpec template) {
    return Stream.concat(
            Stream.of(template.getMetadata()), snapshot.pods().stream().map(Pod::getMetadata))
        .map(ObjectMeta::getLabels);
  }

  private static NetworkPolicy policy(ClusterNames names, List<NetworkPolicyIngressRule> rules) {
    return new NetworkPolicyBuilder()
        .withMetadata(names.owner().meta(names.policy()))
        .withNewSpec()
        .withPodSelector(selector(names.labels()))
        .withPolicyTypes("Ingress")
        .withIngress(rules)
        .endSpec()
        .build();
  }

  private static NetworkPolicyIngressRule rule(
      List<NetworkPolicyPort> ports, List<NetworkPolicyPeer> from) {
    return new NetworkPolicyIngressRuleBuilder().withPorts(ports).withFrom(from).build();
  }

  private static Optional<NetworkPolicyPeer> userNamespaces(ClusterSpec spec) {
    return Optional.ofNullable(spec.auth())
        .map(Auth::userNamespaces)
        .map(LabelSelectors::of)
        .map(selector -> new NetworkPolicyPeerBuilder().withNamespaceSelector(selector).build());
  }

  public static NetworkPolicyPeer members(ClusterNames names) {
    return pods(names.labels(), null);
  }

  public static NetworkPolicyPeer operator(OperatorConfig config) {
    return pods(
        Map.of("app.kubernetes.io/name", ClusterLabels.OPERATOR),
        Map.of(NAMESPACE, config.namespace()));
  }

  /** Those pods of a StatefulSet. */
  public static NetworkPolicyPeer podsNamed(List<String> names) {
    return new NetworkPolicyPeerBuilder()
        .withNewPodSelector()
        .addNewMatchExpression()
        .withKey(ClusterNames.POD_NAME)
        .withOperator("In")
        .withValues(names)
        .endMatchExpression()
        .endPodSelector()
        .build();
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
