package dev.elected.cluster.migration;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.cluster.ClusterSpec;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.resources.NetworkPolicies;
import dev.elected.kube.LabelSelectors;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.OwnedObjects;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.MigrationStage;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The NetworkPolicies of a migration. They stand beside the old cluster's, which stay as they are.
 */
record SourcePolicies(ClusterSnapshot snapshot, OwnedObjects objects, OperatorConfig config) {

  private String oldMembers() {
    return snapshot.names().name() + "-old-members";
  }

  private String oldClients() {
    return snapshot.names().name() + "-old-clients";
  }

  /** Other people's policies that limit the old pods in that direction. */
  private List<NetworkPolicySpec> limiting(SourceObjects source, String direction) {
    return objects.cached(NetworkPolicy.class).stream()
        .filter(policy -> !snapshot.owner().owns(policy))
        .map(NetworkPolicy::getSpec)
        .filter(policy -> policy.getPolicyTypes().contains(direction))
        .filter(
            policy ->
                source.pods().values().stream()
                    .anyMatch(
                        pod ->
                            LabelSelectors.selects(
                                policy.getPodSelector(), pod.getMetadata().getLabels())))
        .toList();
  }

  /**
   * Lets the operator and the new members at the old ones, and those at the new. A policy closes
   * whatever it does not open, so there is one only for a direction that is limited already.
   */
  void openOldMembers(SourceObjects source) {
    List<String> directions =
        Stream.of("Ingress", "Egress").filter(one -> !limiting(source, one).isEmpty()).toList();
    if (directions.isEmpty()) {
      closeOldMembers();
      return;
    }
    NetworkPolicyPeer members = NetworkPolicies.members(snapshot.names());
    objects.apply(
        NetworkPolicy.class,
        new NetworkPolicyBuilder()
            // A foreground deletion would take it before a learner could be removed.
            .withNewMetadataLike(snapshot.owner().meta(oldMembers()))
            .withOwnerReferences(List.of())
            .endMetadata()
            .withNewSpec()
            .withPodSelector(NetworkPolicies.podsNamed(source.podNames()).getPodSelector())
            .withPolicyTypes(directions)
            .addNewIngress()
            .withFrom(members, NetworkPolicies.operator(config))
            .endIngress()
            .addNewEgress()
            .withTo(members)
            .endEgress()
            .endSpec()
            .build());
  }

  void closeOldMembers() {
    objects.delete(NetworkPolicy.class, oldMembers());
  }

  /**
   * Admits whoever could reach the old members' client port, until {@code spec.networkPolicy} says
   * who may. It belongs to nobody, as the kept Services do.
   */
  void admitOldClients(ClusterSpec spec, Migration migration, Optional<SourceObjects> source) {
    if (spec.networkPolicy() != null) {
      objects.delete(NetworkPolicy.class, oldClients());
      return;
    }
    if (source.filter(named -> !named.pods().isEmpty()).isEmpty()
        || migration.stage() != MigrationStage.CUTTING_OVER
        || objects.find(NetworkPolicy.class, oldClients()).isPresent()) {
      return;
    }
    List<NetworkPolicySpec> limiting = limiting(source.get(), "Ingress");
    Stream<List<NetworkPolicyPeer>> admitted =
        limiting.isEmpty()
            ? Stream.of(List.of())
            : limiting.stream()
                .flatMap(policy -> policy.getIngress().stream())
                .filter(rule -> opensClientPort(rule, migration, source.get()))
                .map(NetworkPolicyIngressRule::getFrom);
    var port = new NetworkPolicyPort(null, new IntOrString(snapshot.engine().clientPort()), "TCP");
    objects.apply(
        NetworkPolicy.class,
        new NetworkPolicyBuilder()
            .withNewMetadataLike(snapshot.owner().meta(oldClients()))
            .withOwnerReferences(List.of())
            .endMetadata()
            .withNewSpec()
            .withPodSelector(NetworkPolicies.members(snapshot.names()).getPodSelector())
            .withPolicyTypes("Ingress")
            .withIngress(
                admitted.map(from -> new NetworkPolicyIngressRule(from, List.of(port))).toList())
            .endSpec()
            .build());
  }

  private static boolean opensClientPort(
      NetworkPolicyIngressRule rule, Migration migration, SourceObjects source) {
    return rule.getPorts().isEmpty()
        || rule.getPorts().stream()
            .anyMatch(
                open ->
                    open.getPort() == null
                        || source.numberOf(open.getPort()).stream()
                            .anyMatch(
                                lowest ->
                                    migration.clientPorts().stream()
                                        .anyMatch(
                                            port ->
                                                port >= lowest
                                                    && port
                                                        <= requireNonNullElse(
                                                            open.getEndPort(), lowest))));
  }
}
