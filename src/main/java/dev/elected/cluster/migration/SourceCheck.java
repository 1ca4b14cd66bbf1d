package dev.elected.cluster.migration;

import static java.util.Objects.requireNonNull;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.Tls;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.OldCluster;
import dev.elected.cluster.model.PodStates;
import dev.elected.cluster.model.Revision;
import dev.elected.connect.ClientTls;
import dev.elected.connect.TlsProbe;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MigrationSource;
import dev.elected.engine.MigrationSource.ListedMember;
import dev.elected.engine.MigrationSource.Report;
import dev.elected.engine.RootLogin;
import dev.elected.kube.KubeErrors;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.MigrationStage;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Asks every old member what it is, and decides whether the spec can take their place. It goes by
 * what they report, and changes nothing.
 */
record SourceCheck(
    ClusterSnapshot snapshot, ClusterRecord record, SourceObjects source, OldCluster old) {

  /** What was found, for the ledger. */
  record Findings(Migration migration, TlsPhase tlsPhase) {}

  private record AskedPod(
      Pod pod, Report report, List<Integer> ports, String name, boolean peerTls) {
    String podName() {
      return Inventory.nameOf(pod);
    }
  }

  /** Throws a {@link Refusal} for what takes an edit, and an IOException for what may pass. */
  Findings run(RootLogin root) throws IOException {
    List<AskedPod> servers = new ArrayList<>();
    for (String name : source.podNames()) {
      try {
        servers.add(inspect(name, root));
      } catch (Refusal refusal) {
        throw new Refusal(
            refusal.reason(),
            (refusal.reason() == Reason.SOURCE_REFUSED ? name + " " : "") + refusal.message());
      } catch (IOException e) {
        throw new IOException(name + " does not serve: " + KubeErrors.causeOf(e), e);
      }
    }
    Map<String, ListedMember> entries = agreedEntries(servers);
    AskedPod first = servers.get(0);
    require(
        snapshot.spec().auth() == null || first.report().requiresRoot(),
        "spec.auth would turn away clients that the old cluster serves. Remove it, and add it once the migration is complete.");
    List<OldMember> members = new ArrayList<>();
    for (AskedPod server : servers) {
      ListedMember own = requireNonNull(entries.get(server.report().engineId()));
      members.add(
          new OldMember(
              idFor(server, servers, members),
              server.podName(),
              own.host(),
              own.address(),
              server.name()));
    }
    return new Findings(
        new Migration(
            MigrationStage.CHECKING,
            source.name(),
            snapshot.owner().uid(),
            members,
            first.ports(),
            entries.values().stream().flatMap(entry -> entry.ports().stream()).distinct().toList(),
            !engine().bindsToOwnName() || entries.values().stream().allMatch(this::isInHostsFile)),
        tlsPhase(first));
  }

  private MigrationSource engine() {
    return snapshot.engine().migrationSource().orElseThrow();
  }

  private AskedPod inspect(String podName, RootLogin root) throws IOException {
    Pod pod =
        Optional.ofNullable(source.pods().get(podName))
            .filter(found -> !found.isMarkedForDeletion())
            .orElseThrow(() -> new IOException("its pod is missing or stopping"));
    String address =
        PodStates.address(pod, snapshot.engine())
            .orElseThrow(() -> new IOException("its pod has not started"));
    var ports = new SourcePorts(snapshot, source, ClientTls.of(old.certificates()));
    Map<Integer, TlsProbe> open = ports.probeClientPorts(address);
    var used = open.entrySet().iterator().next();
    String name = SourcePorts.serverName(used.getValue(), podName);
    var ours =
        new MemberAccess(
            "", root, Map.of(), "", PeerRoute.PLAIN, Map.of(), new AtomicReference<>(""));
    Report report =
        engine()
            .inspect(
                new MigrationSource.Listener(new InetSocketAddress(address, used.getKey()), name),
                old.access(name, ours),
                Revision.of(snapshot.spec(), snapshot.engine(), "", "", "")
                    .serverConfig(record.addresses(snapshot.names())));
    ListedMember own = report.peers().get(report.engineId());
    if (own == null) {
      throw new IOException("its own configuration does not list it");
    }
    boolean peerTls =
        ports.probePeerPort(address, own.ports().get(own.ports().size() - 1), report.peerTls());
    return new AskedPod(pod, report, List.copyOf(open.keySet()), name, peerTls);
  }

  /** Without the members of ours that have joined already. */
  private Map<String, ListedMember> agreedEntries(List<AskedPod> servers) throws IOException {
    ClusterAddresses addresses = record.addresses(snapshot.names());
    List<Map<String, ListedMember>> lists = new ArrayList<>();
    for (AskedPod server : servers) {
      Map<String, ListedMember> entries = new TreeMap<>(server.report().peers());
      entries
          .values()
          .removeIf(entry -> !entry.voter() && addresses.memberAt(entry.host()).isPresent());
      entries.values().forEach(SourceCheck::requireReachable);
      lists.add(entries);
    }
    List<String> ids = servers.stream().map(server -> server.report().engineId()).toList();
    if (lists.stream().distinct().count() > 1 || Set.copyOf(ids).size() < ids.size()) {
      throw new IOException("the pods of " + source.name() + " differ on who the members are");
    }
    lists
        .get(0)
        .forEach(
            (id, entry) ->
                require(
                    ids.contains(id) && entry.voter(),
                    "The old cluster has the member %s, which is no voter in a pod of %s. Remove that member first."
                        .formatted(entry.address(), source.name())));
    return lists.get(0);
  }

  private static void requireReachable(ListedMember entry) {
    require(
        !entry.host().matches("0\\.0\\.0\\.0|localhost|127\\..*|\\[[0:]*1?]|"),
        "The old cluster has the member %s, an address that no other pod can reach. Give every member its pod's DNS name."
            .formatted(entry.address()));
  }

  /** The kubelet writes a pod's full name there, so the pod finds itself whatever DNS says. */
  private boolean isInHostsFile(ListedMember entry) {
    return entry.host().matches("[^.]+\\.[^.]+\\.[^.]+\\.svc\\.[^.].*[^.]");
  }

  private TlsPhase tlsPhase(AskedPod server) {
    Tls tls = snapshot.spec().tls();
    if (server.peerTls()) {
      return TlsPhase.SECURE;
    } else if (tls == null) {
      return TlsPhase.PLAIN;
    }
    require(
        engine().securesClientsAlone() || tls.plaintext().equals("Allow"),
        "The old members speak plaintext to each other, and while the new ones do, they take plaintext clients too. Set spec.tls.plaintext: Allow until the migration is complete.");
    return TlsPhase.FOR_CLIENTS;
  }

  /** The engine's own ID where it has one; else the ordinal plus one, or any that is free. */
  private MemberId idFor(AskedPod server, List<AskedPod> all, List<OldMember> earlier) {
    MemberRange wanted = ClusterRecord.membersOf(snapshot.spec());
    Function<AskedPod, Optional<MemberId>> shared =
        one -> MemberId.parse(one.report().engineId()).filter(unused -> engine().sharesIds());
    List<MemberId> taken = all.stream().flatMap(one -> shared.apply(one).stream()).toList();
    require(
        taken.stream().noneMatch(wanted::includes),
        "The old members have the IDs %s, and spec.firstMemberID is %s. Delete this resource, and apply it with IDs that differ from theirs."
            .formatted(taken, wanted.first()));
    Stream<MemberId> known =
        record.ledger().migration().stream()
            .flatMap(migration -> migration.oldMembers().stream())
            .filter(member -> member.podName().equals(server.podName()))
            .map(OldMember::id);
    Stream<MemberId> others =
        IntStream.concat(
                IntStream.of(all.indexOf(server) + 1),
                IntStream.iterate(MemberId.HIGHEST, id -> id > 0, id -> id - 1))
            .mapToObj(MemberId::new)
            .filter(id -> !wanted.includes(id) && !taken.contains(id))
            .filter(id -> record.ledger().stateOf(id).isEmpty())
            .filter(id -> earlier.stream().noneMatch(member -> member.id().equals(id)));
    return shared
        .apply(server)
        .or(() -> Stream.concat(known, others).findFirst())
        .orElseThrow(
            () -> Refusal.source("Old and new members are more than 255. Lower spec.replicas."));
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Refusal.source(otherwise);
    }
  }
}
