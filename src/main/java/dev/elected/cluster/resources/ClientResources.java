package dev.elected.cluster.resources;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.NetworkAccess;
import dev.elected.cluster.model.Binding;
import dev.elected.cluster.model.ClientAddresses;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.PassErrors;
import dev.elected.cluster.model.PassErrors.Part;
import dev.elected.connect.ConnectionSecret;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.OwnedObjects;
import dev.elected.kube.Secrets;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a cluster's clients see. A failure here holds up no repair. */
public record ClientResources(
    ClusterSnapshot snapshot,
    OwnedObjects objects,
    ClusterSpec spec,
    OperatorConfig config,
    String domain) {

  /** For a cluster whose {@link ClientGate} is open. */
  public void apply(ClusterRecord record, ClusterKeys keys, PassErrors errors) {
    Services services = Services.of(snapshot);
    errors.attempt(Part.LEADER_SERVICE, () -> objects.apply(Service.class, services.leader()));
    errors.attempt(Part.CONNECTION, () -> connectionSecret(record, keys));
    errors.attempt(
        Part.CLIENT_SERVICE,
        () -> asTheSpecSays("spec.service", () -> clientService(services.client(spec.service()))));
  }

  /** Left as it is while the certificates that belong in it are not to be had. */
  public void connectionSecret(ClusterRecord record, ClusterKeys keys) {
    ClusterNames names = snapshot.names();
    if (keys.certificates().isPresent() || !record.offersTls()) {
      objects.apply(
          Secret.class,
          Secrets.of(names.owner().meta(names.connection()), connection(record, keys)));
    }
  }

  private Map<String, String> connection(ClusterRecord record, ClusterKeys keys) {
    Map<String, String> content = new TreeMap<>(record.offersTls() ? keys.forClients() : Map.of());
    ClientAddresses addresses = ClientAddresses.of(snapshot, record, domain);
    content.put("endpoints", addresses.endpoints());
    List<MemberId> all =
        MemberRange.upTo(record.ledger().firstId(), snapshot.engine().precreatedServices()).ids();
    if (!all.isEmpty()) {
      content.put("all-endpoints", addresses.withMembers(all).endpoints());
    }
    if (record.hasUsers()) {
      content.put(ConnectionSecret.AUTH, "true");
    }
    return content;
  }

  /** Gives root's Secret what a client needs. */
  public void rootSecret(
      RootSecret root, ClusterRecord record, ClusterKeys keys, Observation seen) {
    if (record.hasUsers() && Binding.isComplete(record, keys)) {
      root.publish(
          snapshot,
          Binding.of(ClientAddresses.of(snapshot, record, domain), record, keys),
          Quorum.in(seen).filter(quorum -> LoginState.hasRoot(quorum, keys)).isPresent());
    }
  }

  private void clientService(Service wish) {
    objects.apply(Service.class, wish, live -> Exposure.keepNarrowed(live, wish));
  }

  /** Whether someone has narrowed the client Service, so that it is not as the spec says. */
  public static boolean isNarrowed(ClusterNames names, OwnedObjects objects) {
    return objects.cached(Service.class, names.name()).filter(Exposure::overridesSpec).isPresent();
  }

  /** Returns whether pods may start: they have their policy, or some run already. */
  public boolean networkPolicy(ClusterRecord record, ClientGate gate, PassErrors errors) {
    NetworkAccess access = requireNonNullElse(spec.networkPolicy(), NetworkAccess.DEFAULT);
    Runnable write =
        () ->
            new NetworkPolicies(snapshot, objects, config)
                .apply(
                    spec,
                    PodTemplates.of(snapshot, record, record.ledger().goodRevision()),
                    gate.isOpen(),
                    record);
    return errors.attempt(Part.NETWORK_POLICY, () -> asTheSpecSays("spec.networkPolicy", write))
        || !access.enabled()
        || !snapshot.pods().isEmpty()
        || objects
            .cached(NetworkPolicy.class, snapshot.names().policy())
            .filter(snapshot.owner()::owns)
            .isPresent();
  }

  private static void asTheSpecSays(String field, Runnable write) {
    try {
      write.run();
    } catch (KubernetesClientException e) {
      throw KubeErrors.rejected(e)
          ? Refusal.invalid(field + " was not accepted: " + KubeErrors.causeOf(e))
          : e;
    }
  }
}
