package dev.elected.e2e.contract;

import static dev.elected.e2e.support.Kube.API;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Wait;
import dev.elected.engine.AuthMode;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Encryption;
import dev.elected.engine.Engine;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.Release;
import dev.elected.engine.RootLogin;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import dev.elected.engine.all.Engines;
import dev.elected.quorum.Ids;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Layout.Boot;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.LogDisks;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.Disk;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;

/** A paused cluster, run through the engine interface alone, as the operator would run it. */
final class HandRun {
  final Engine engine;
  private final Cluster cluster;
  private final ServerConfig serverConfig;
  private final String password;

  HandRun(Cluster cluster) {
    this.cluster = cluster;
    cluster.edit("paused: true");
    cluster.awaitReason("Progressing", "Paused");
    JsonNode spec = cluster.status().resource().path("spec");
    engine = Engines.named(spec.path("engine").asText());
    serverConfig =
        new ServerConfig(
            new ClusterAddresses(
                cluster.namespace(), cluster.name(), Kube.uid(cluster.resource().require())),
            Release.parse(spec.path("version").asText()).orElseThrow(),
            Settings.read(spec.path("config")),
            List.of(),
            OptionalLong.empty(),
            OptionalLong.empty(),
            Encryption.NONE,
            false,
            AuthMode.OFF);
    password = engine.verifiers("").isEmpty() ? "" : cluster.secret("credentials", "password");
  }

  /** A call to one member. */
  interface Call {
    void on(MemberClient client) throws IOException;
  }

  MemberClient client(MemberId id) {
    return engine.connect(
        serverConfig.addresses(),
        Pods.address(cluster.pod(id.value())),
        new MemberAccess(
            password,
            RootLogin.NONE,
            Map.of(),
            "",
            PeerRoute.PLAIN,
            Map.of(),
            new AtomicReference<>("")));
  }

  Optional<MemberStatus> status(MemberId id) {
    Pod pod = cluster.podResource(id.value()).get();
    if (pod == null || Pods.address(pod) == null) {
      return Optional.empty();
    }
    try (MemberClient client = client(id)) {
      return Optional.of(client.observe());
    } catch (IOException silent) {
      return Optional.empty();
    }
  }

  Optional<Quorum> quorum() {
    Map<MemberId, ObservedMember> members = new TreeMap<>();
    Ids.upTo(4)
        .forEach(
            id ->
                members.put(
                    id,
                    new ObservedMember(
                        id, Optional.empty(), Disk.NONE, status(id), Duration.ZERO, "")));
    return Quorum.in(new Observation(Ledger.UNFOUNDED, members, 0, Duration.ZERO));
  }

  Quorum await(String what, Predicate<Quorum> test) {
    return Wait.forValue(what, () -> quorum().filter(test));
  }

  void call(Quorum quorum, Call call) throws IOException {
    try (MemberClient leader = client(quorum.leader())) {
      call.on(leader);
    }
  }

  /**
   * An engine may turn a change down for a while, or lose its reply, so this goes by the outcome.
   */
  Quorum change(String what, Predicate<Quorum> done, Function<Membership, Call> call) {
    return await(
        what,
        quorum -> {
          if (done.test(quorum)) {
            return true;
          }
          try {
            call(quorum, call.apply(quorum.membership()));
          } catch (IOException refused) {
            return false;
          }
          return false;
        });
  }

  /** Members 1 to 3 resume. Member 4 runs only if it is told how to start. */
  void arrangeFourth(Optional<Boot> boot) {
    SortedMap<MemberId, Boot> boots = new TreeMap<>();
    Ids.upTo(3).forEach(id -> boots.put(id, Boot.RESUME));
    boot.ifPresent(how -> boots.put(new MemberId(4), how));
    Map<String, String> files =
        engine.files(
            serverConfig,
            new Layout(
                Ids.range(boots.size()),
                "",
                boots,
                Ids.range(3),
                0,
                PeerRoute.PLAIN,
                LogDisks.NONE,
                List.of()));
    String revision = cluster.pod(1).getMetadata().getLabels().get("elected.dev/revision");
    API.configMaps()
        .inNamespace(cluster.namespace())
        .withName(cluster.name() + "-" + revision)
        .edit(map -> map.edit().withData(files).build());
    cluster
        .kubectl("scale", "statefulset", cluster.name(), "--replicas=" + boots.size())
        .succeeded();
  }

  void addServiceForFourth() {
    if (engine.precreatedServices() >= 4) {
      return;
    }
    Service third =
        API.services().inNamespace(cluster.namespace()).withName(cluster.podName(3)).require();
    API.resource(
            new ServiceBuilder()
                .withNewMetadata()
                .withNamespace(cluster.namespace())
                .withName(cluster.podName(4))
                .withOwnerReferences(third.getMetadata().getOwnerReferences())
                .endMetadata()
                .withNewSpec()
                .withPorts(third.getSpec().getPorts())
                .withPublishNotReadyAddresses(true)
                .addToSelector("statefulset.kubernetes.io/pod-name", cluster.podName(4))
                .endSpec()
                .build())
        .create();
  }
}
