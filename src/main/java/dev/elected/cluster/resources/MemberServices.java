package dev.elected.cluster.resources;

import dev.elected.api.cluster.ClusterSpec;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.kube.OwnedObjects;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.fabric8.kubernetes.api.model.Service;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps a Service for each member ID that is in use, or soon may be. */
record MemberServices(
    ClusterSnapshot snapshot, OwnedObjects objects, ClusterSpec spec, Ledger ledger) {
  /** So many names stay, so that growing again never waits for a DNS cache to forget. */
  private static final int LASTING = 7;

  private static final String SPARE = "elected.dev/made-for-spare";

  /** Made before anyone asks for the names, because DNS remembers a miss. */
  List<MemberId> needed() {
    return MemberRange.upTo(
            ledger.firstId(), Math.max(spec.replicas(), snapshot.engine().precreatedServices()))
        .spanning(ledger.ids(MemberState::runsHere))
        .ids();
  }

  void apply(MemberId id) {
    Service own = Services.of(snapshot).member(id, ledger.tlsPhase());
    if (ledger.stateOf(id).filter(MemberState::standsIn).isPresent()) {
      own.getMetadata().getAnnotations().put(SPARE, "true");
    }
    objects.apply(Service.class, new StandIn(snapshot, ledger).route(id, own));
  }

  void deleteUnused(GracePeriod grace) {
    List<MemberId> needed = needed();
    Set<String> unused =
        MemberRange.upTo(MemberId.LOWEST, MemberId.HIGHEST).ids().stream()
            .filter(id -> !needed.contains(id) && isTemporary(id))
            .map(snapshot.names()::member)
            .collect(Collectors.toSet());
    Set<String> kept = grace.stillKept(unused, Set.of(), snapshot.now());
    unused.stream()
        .filter(name -> !kept.contains(name))
        .forEach(name -> objects.delete(Service.class, name));
  }

  private boolean isTemporary(MemberId id) {
    return objects
        .cached(Service.class, snapshot.names().member(id))
        .filter(snapshot.owner()::owns)
        .filter(
            live ->
                live.getMetadata().getAnnotations().containsKey(SPARE)
                    || !MemberRange.upTo(ledger.firstId(), LASTING).includes(id))
        .isPresent();
  }
}
