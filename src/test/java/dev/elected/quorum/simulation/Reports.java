package dev.elected.quorum.simulation;

import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Role;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** What a server tells the operator. */
record Reports(Consensus engine) {
  MemberStatus status(Server server, PeerRoute expected) {
    Model model = engine.model;
    Config held = server.data.applied;
    if (server.leader == null || held == null) {
      return MemberStatus.NOT_SERVING;
    }
    boolean leads = server.leader == server;
    boolean learner = !leads && !held.hasVoter(server);
    var membership =
        new Membership(
            held.peersAgainst(expected),
            Set.of(),
            model.versioned() ? OptionalLong.of(held.version()) : OptionalLong.empty(),
            showsPending(server));
    return new MemberStatus(
        server.data.engineId,
        leads ? Role.LEADER : learner ? Role.LEARNER : Role.FOLLOWER,
        model.raft() ? Optional.of(server.leader.data.engineId) : Optional.empty(),
        model.raft() || leads ? OptionalLong.of(server.data.term) : OptionalLong.empty(),
        model == Model.ETCD && learner ? Optional.empty() : Optional.of(membership),
        model.raft() ? OptionalLong.of(server.data.index) : OptionalLong.empty(),
        model.release(),
        server.data.fragmented ? Set.of(MaintenanceNeed.DEFRAGMENTING) : Set.of());
  }

  boolean showsPending(Server server) {
    return engine.model.showsPending() && server == engine.leader && engine.pending != null;
  }
}
