package dev.elected.cluster;

import dev.elected.api.ConditionType;
import dev.elected.api.cluster.Auth;
import dev.elected.cluster.model.AuthCluster;
import dev.elected.cluster.model.Binding;
import dev.elected.cluster.model.ClientAddresses;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.MemberId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Tells the reconciler of users what a pass has found of their cluster. */
final class UsersFeed {
  private final Consumer<Optional<AuthCluster>> users;
  private final Runnable loginSet;
  private List<MemberId> listed = List.of();

  UsersFeed(Consumer<Optional<AuthCluster>> users, Runnable loginSet) {
    this.users = users;
    this.loginSet = loginSet;
  }

  void publish(
      ObservedCluster observed,
      EffectiveSpec effective,
      ClusterKeys keys,
      Function<MemberId, MemberClient> clients) {
    ClusterRecord record = effective.record();
    Auth auth = effective.spec().auth();
    if (auth == null
        || !keys.root().exists()
        || record.ledger().founders() == 0
        || record.ledger().isMigrating()) {
      users.accept(Optional.empty());
      return;
    } else if (!Binding.isComplete(record, keys)) {
      return;
    }
    ClientAddresses addresses = ClientAddresses.of(observed.snapshot(), record, observed.domain());
    // Rewriting every user's Secret at each step would slow a resize down. The old list will do.
    if (listed.isEmpty()
        || addresses.members().size() == effective.spec().replicas()
        || effective.spec().paused()
        || observed.snapshot().status().is(ConditionType.DEGRADED)) {
      listed = addresses.members();
    }
    boolean asksForCertificates =
        record.ledger().tlsPhase().offersTls()
            && record
                .goodRevision()
                .filter(good -> good.encryption().clientCertificates())
                .isPresent();
    users.accept(
        Optional.of(
            new AuthCluster(
                observed.snapshot().owner(),
                record.clusterId() + "/" + record.incarnation(),
                auth,
                record.loginsInForce(),
                Binding.of(addresses.withMembers(listed), record, keys),
                keys.root(),
                Quorum.in(observed.seen())
                    .filter(unused -> record.ledger().rebootstrap().isEmpty())
                    .map(quorum -> clients.apply(quorum.leader())),
                keys.userCertificates().filter(unused -> asksForCertificates),
                loginSet)));
  }
}
