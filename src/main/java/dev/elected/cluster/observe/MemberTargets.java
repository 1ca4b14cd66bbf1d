package dev.elected.cluster.observe;

import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.LoginCertificate;
import dev.elected.cluster.model.OldCluster;
import dev.elected.cluster.model.PodStates;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Engine;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.MigrationSource;
import dev.elected.engine.RootLogin;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MemberId;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.Pod;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Says where each member that has an address is reached, and with which keys. */
final class MemberTargets {
  private final Map<RootLogin, AtomicReference<String>> tokens = new HashMap<>();

  Map<MemberId, MemberSource.Target> of(
      ClusterSnapshot snapshot, ClusterRecord record, ClusterKeys keys, OldCluster old) {
    Engine engine = snapshot.engine();
    ClusterAddresses addresses = record.addresses(snapshot.names());
    Map<MemberId, MemberSource.Target> targets = new HashMap<>();
    for (var own : snapshot.inventory().pods().entrySet()) {
      Pod pod = own.getValue();
      PodStates.address(pod, engine)
          .ifPresent(
              address -> {
                MemberAccess access = access(record, record.revisionOf(pod), keys);
                targets.put(
                    own.getKey(),
                    target(pod, address, access, () -> engine.connect(addresses, address, access)));
              });
    }
    for (var other : old.pods().entrySet()) {
      Pod pod = other.getValue();
      PodStates.address(pod, engine)
          .ifPresent(
              address -> {
                Migration migration = record.ledger().migration().orElseThrow();
                String name = migration.oldMember(other.getKey()).orElseThrow().serverName();
                var listener =
                    new MigrationSource.Listener(
                        new InetSocketAddress(address, migration.clientPorts().get(0)), name);
                MemberAccess access = old.access(name, access(record, record.goodRevision(), keys));
                MigrationSource source = engine.migrationSource().orElseThrow();
                targets.put(
                    other.getKey(),
                    target(
                        pod, address, access, () -> source.connect(addresses, listener, access)));
              });
    }
    return targets;
  }

  private static MemberSource.Target target(
      Pod pod, String address, MemberAccess access, Supplier<MemberClient> connect) {
    String key =
        CanonicalJson.digest(
            List.of(
                pod.getMetadata().getUid(),
                address,
                access.password(),
                access.root().passwords(),
                access.root().usersKey(),
                access.certificates(),
                access.loginAuthority(),
                access.route(),
                access.oldMembers(),
                access.oldLogin().map(login -> login.stamp("")).orElse("")));
    return new MemberSource.Target(key, address, connect);
  }

  /** With TLS wherever the pod's own revision takes it. */
  private MemberAccess access(ClusterRecord record, Optional<Revision> revision, ClusterKeys keys) {
    Ledger ledger = record.ledger();
    TlsPhase tlsPhase = ledger.tlsPhase();
    tokens.keySet().retainAll(Set.of(keys.root()));
    boolean tls = revision.map(known -> known.encryption().takesTls()).orElse(tlsPhase.offersTls());
    return new MemberAccess(
        keys.password(),
        keys.root(),
        tls ? keys.forClients() : Map.of(),
        keys.login()
            .filter(unused -> revision.map(Revision::hasLoginCertificate).orElse(true))
            .map(LoginCertificate::authority)
            .orElse(""),
        tlsPhase.route(),
        Revision.orNone(revision.map(Revision::config).orElse(null)),
        tokens.computeIfAbsent(keys.root(), unused -> new AtomicReference<>("")),
        ledger.migration().stream()
            .flatMap(migration -> migration.oldMembers().stream())
            .flatMap(old -> ledger.oldMember(old.id()).stream())
            .toList(),
        Optional.empty());
  }
}
