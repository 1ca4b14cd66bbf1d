package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import java.io.UncheckedIOException;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.persistence.DurableSnapLog;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;

/** A member that keeps its promises through a power cut. Its files are ZooKeeper's own. */
class DurablePeer extends QuorumPeer {
  private final QuorumPeerConfig config;

  DurablePeer(QuorumPeerConfig config) throws SaslException {
    this.config = config;
  }

  @Override
  public void setTxnFactory(FileTxnSnapLog plain) {
    try {
      super.setTxnFactory(
          new DurableSnapLog(config.getDataLogDir(), config.getDataDir(), () -> leader != null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A follower that is to store a snapshot catches up in memory alone. If it lost its leader
   * meanwhile, it must not vote with that. ZooKeeper sees to this only after a whole copy.
   */
  @Override
  protected synchronized void setFollower(Follower follower) {
    super.setFollower(follower);
    if (follower == null && wasToStoreASnapshot()) {
      getZkDb().clear();
      setSyncMode(SyncMode.NONE);
    }
  }

  private boolean wasToStoreASnapshot() {
    return getSyncMode() == SyncMode.DIFF
        ? getTxnFactory().shouldForceWriteInitialSnapshotAfterLeaderElection()
        : getSyncMode() != SyncMode.NONE;
  }

  /** ZooKeeper renames an epoch's file into place, and does not sync the directory. */
  @Override
  public void setAcceptedEpoch(long epoch) throws IOException {
    super.setAcceptedEpoch(epoch);
    DurableSnapLog.sync(getTxnFactory().getSnapDir());
  }

  @Override
  public void setCurrentEpoch(long epoch) throws IOException {
    super.setCurrentEpoch(epoch);
    DurableSnapLog.sync(getTxnFactory().getSnapDir());
  }
}
