package dev.elected.cluster.resources;

import dev.elected.api.ClusterSpec;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.kube.OwnedObjects;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.MemberRange;
import dev.elected.quorum.MemberState;
import io.fabric8.kubernetes.api.model.Service;
import java.util.List;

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

  void deleteUnused() {
    List<MemberId> needed = needed();
    MemberRange lasting = MemberRange.upTo(ledger.firstId(), LASTING);
    for (MemberId id : MemberRange.upTo(MemberId.LOWEST, MemberId.HIGHEST).ids()) {
      String name = snapshot.names().member(id);
      boolean ofSpare =
          objects
              .cached(Service.class, name)
              .filter(live -> live.getMetadata().getAnnotations().containsKey(SPARE))
              .isPresent();
      if (!needed.contains(id) && (ofSpare || !lasting.includes(id))) {
        objects.delete(Service.class, name);
      }
    }
  }
}
