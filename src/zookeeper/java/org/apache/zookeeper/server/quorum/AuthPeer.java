package org.apache.zookeeper.server.quorum;

import dev.elected.zookeeper.AccessControl;
import dev.elected.zookeeper.Users;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.ConnectionThread;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;

/**
 * A member whose every role asks {@link AccessControl}. It changes nothing of elections or
 * replication. It is in ZooKeeper's package because the constructors of a follower are not public.
 */
final class AuthPeer extends DurablePeer {
  private final AccessControl access;

  AuthPeer(QuorumPeerConfig config, Users users) throws SaslException {
    super(config);
    access = new AccessControl(users, Boolean.getBoolean("zookeeper.elected.allowAnonymous"));
  }

  /** A release that had other methods would pass these over, and let everyone in. */
  static void requireHooks() throws NoSuchMethodException {
    ZooKeeperServer.class.getMethod(
        "checkACL", ServerCnxn.class, List.class, int.class, List.class, String.class, List.class);
    ZooKeeperServer.class.getMethod("submitRequest", Request.class);
    for (String role : List.of("Leader", "Follower", "Observer")) {
      var unused = QuorumPeer.class.getDeclaredMethod("make" + role, FileTxnSnapLog.class);
    }
  }

  /** Pings come this way too, so a revoked client cannot keep its session and its locks. */
  private void unlessRefused(Request request, Consumer<Request> submit) {
    if (access.refuses(request)) {
      request.cnxn.close(ServerCnxn.DisconnectReason.SASL_AUTH_FAILURE);
    } else {
      submit.accept(request);
    }
  }

  @Override
  protected Leader makeLeader(FileTxnSnapLog log) throws IOException {
    return new Leader(
        this,
        new LeaderZooKeeperServer(log, this, getZkDb()) {
          @Override
          public void finishSessionInit(ServerCnxn to, boolean valid) {
            ConnectionThread.run(to, () -> super.finishSessionInit(to, valid));
          }

          @Override
          public void submitRequest(Request request) {
            unlessRefused(request, super::submitRequest);
          }

          @Override
          public void checkACL(
              ServerCnxn from, List<ACL> acl, int perms, List<Id> ids, String path, List<ACL> next)
              throws NoAuthException {
            access.check(
                ids,
                perms,
                path,
                acl,
                next,
                (some, of) -> super.checkACL(from, some, of, ids, path, next));
          }
        });
  }

  @Override
  protected Follower makeFollower(FileTxnSnapLog log) throws IOException {
    return new Follower(
        this,
        new FollowerZooKeeperServer(log, this, getZkDb()) {
          @Override
          public void finishSessionInit(ServerCnxn to, boolean valid) {
            ConnectionThread.run(to, () -> super.finishSessionInit(to, valid));
          }

          @Override
          public void submitRequest(Request request) {
            unlessRefused(request, super::submitRequest);
          }

          @Override
          public void checkACL(
              ServerCnxn from, List<ACL> acl, int perms, List<Id> ids, String path, List<ACL> next)
              throws NoAuthException {
            access.check(
                ids,
                perms,
                path,
                acl,
                next,
                (some, of) -> super.checkACL(from, some, of, ids, path, next));
          }
        });
  }

  /** The operator makes no observer, so this is one that somebody configured by hand. */
  @Override
  protected Observer makeObserver(FileTxnSnapLog log) throws IOException {
    throw new IOException("a member with spec.auth cannot be an observer");
  }
}
