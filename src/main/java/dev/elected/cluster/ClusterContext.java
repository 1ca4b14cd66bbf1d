package dev.elected.cluster;

import dev.elected.cluster.migration.SourceWatch;
import dev.elected.cluster.model.AuthCluster;
import dev.elected.cluster.model.PassErrors;
import dev.elected.cluster.observe.DataCheck;
import dev.elected.cluster.observe.MemberSource;
import dev.elected.cluster.observe.Observer;
import dev.elected.cluster.resources.Credentials;
import dev.elected.cluster.resources.GracePeriod;
import dev.elected.cluster.status.ClusterEvents;
import dev.elected.cluster.status.ProgressWatchdog;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.Kube;
import dev.elected.kube.ObjectCache;
import dev.elected.kube.OwnedObjects;
import dev.elected.support.Clocks;
import dev.elected.support.Threads;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What the operator keeps in memory for one resource during one term of its own. Safety depends on
 * none of it.
 */
record ClusterContext(
    Kube kube,
    Clocks clocks,
    OwnedObjects objects,
    Observer observer,
    Credentials credentials,
    ClusterEvents events,
    PassErrors errors,
    ProgressWatchdog watchdog,
    PeerConnections peerConnections,
    FullDisks fullDisks,
    GracePeriod unusedRevisions,
    GracePeriod unusedServices,
    LoginGrace loginGrace,
    UsersFeed users,
    SourceWatch sourceWatch) {

  static ClusterContext of(
      Kube kube,
      Clocks clocks,
      ObjectCache cache,
      MemberSource members,
      DataCheck dataCheck,
      String domain,
      Consumer<Optional<AuthCluster>> users) {
    var objects = new OwnedObjects(kube, cache);
    var loginGrace = new LoginGrace(clocks);
    return new ClusterContext(
        kube,
        clocks,
        objects,
        new Observer(members, dataCheck, clocks, domain),
        new Credentials(objects, domain),
        new ClusterEvents(new EventRecorder(kube)),
        new PassErrors(kube.owner(), clocks),
        new ProgressWatchdog(clocks),
        new PeerConnections(work -> Threads.start("reconnect", work)),
        new FullDisks(),
        GracePeriod.ofRevisions(),
        GracePeriod.ofServices(),
        loginGrace,
        new UsersFeed(users, loginGrace::loginSet),
        new SourceWatch());
  }
}
